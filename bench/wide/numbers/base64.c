// Decoding Base64 gives back the bytes that were encoded.
#include <klee/klee.h>

enum { GROUPS = 1 };
static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static unsigned sextet(char c) {
  if (c >= 'A' && c <= 'Z')
    return c - 'A';
  if (c >= 'a' && c <= 'z')
    return c - 'a' + 26;
  if (c >= '0' && c <= '9')
    return c - '0' + 52;
  return c == '+' ? 62 : 63;
}

int main(void) {
  unsigned char data[3 * GROUPS];
  char text[4 * GROUPS];
  klee_make_symbolic(data, sizeof data, "data");
  for (int g = 0; g < GROUPS; g++) {
    unsigned word = data[3 * g] << 16 | data[3 * g + 1] << 8 | data[3 * g + 2];
    for (int i = 0; i < 4; i++)
      text[4 * g + i] = alphabet[word >> (18 - 6 * i) & 63];
  }
  for (int g = 0; g < GROUPS; g++) {
    unsigned word = 0;
    for (int i = 0; i < 4; i++)
      word = word << 6 | sextet(text[4 * g + i]);
    for (int i = 0; i < 3; i++)
      klee_assert((word >> (16 - 8 * i) & 255) == data[3 * g + i]);
  }
  return 0;
}
