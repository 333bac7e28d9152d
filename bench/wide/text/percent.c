// Percent-encoding a string and decoding it gives the string back.
#include <klee/klee.h>

enum { LENGTH = 4 };

static int is_plain(unsigned char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-';
}

static int digit(char c) { return c <= '9' ? c - '0' : c - 'A' + 10; }

int main(void) {
  unsigned char text[LENGTH];
  char coded[3 * LENGTH + 1], *out = coded;
  klee_make_symbolic(text, sizeof text, "text");
  for (int i = 0; i < LENGTH; i++)
    if (is_plain(text[i])) {
      *out++ = text[i];
    } else if (text[i] == ' ') {
      *out++ = '+';
    } else {
      *out++ = '%';
      *out++ = "0123456789ABCDEF"[text[i] >> 4];
      *out++ = "0123456789ABCDEF"[text[i] & 15];
    }
  *out = 0;
  int count = 0;
  for (const char *in = coded; *in; in++) {
    int c = *in == '+' ? ' ' : *in;
    if (c == '%') {
      c = digit(in[1]) * 16 + digit(in[2]);
      in += 2;
    }
    klee_assert(c == text[count++]);
  }
  return count != LENGTH;
}
