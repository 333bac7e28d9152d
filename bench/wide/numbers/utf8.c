// Every UTF-8 sequence that the decoder accepts is a scalar value of the shortest form.
#include <klee/klee.h>

enum { LENGTH = 11 };

static int decode(const unsigned char *s, int left, unsigned *point) {
  int size = s[0] < 0x80   ? 1
             : s[0] < 0xc2 ? 0
             : s[0] < 0xe0 ? 2
             : s[0] < 0xf0 ? 3
             : s[0] < 0xf5 ? 4
                           : 0;
  if (size == 0 || size > left)
    return 0;
  *point = size == 1 ? s[0] : s[0] & (0xff >> (size + 1));
  for (int i = 1; i < size; i++) {
    if ((s[i] & 0xc0) != 0x80)
      return 0;
    *point = *point << 6 | (s[i] & 0x3f);
  }
  if (size == 3 && (*point < 0x800 || (*point >= 0xd800 && *point < 0xe000)))
    return 0;
  if (size == 4 && (*point < 0x10000 || *point > 0x10ffff))
    return 0;
  return size;
}

int main(void) {
  unsigned char text[LENGTH];
  klee_make_symbolic(text, sizeof text, "text");
  for (int at = 0; at < LENGTH;) {
    unsigned point;
    int size = decode(text + at, LENGTH - at, &point);
    if (!size)
      return 1;
    klee_assert(size == 1 + (point > 0x7f) + (point > 0x7ff) + (point > 0xffff));
    at += size;
  }
  return 0;
}
