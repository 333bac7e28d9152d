// zlib packs and unpacks 4 MB of made-up text.
// package: zlib
// build: -I. @(adler32|compress|crc32|deflate|inffast|inflate|inftrees|trees|uncompr|zutil).c
#include <string.h>
#include <zlib.h>

static unsigned char text[4 << 20], packed[5 << 20], back[4 << 20];

int main(void) {
  unsigned seed = 1;
  for (size_t i = 0; i < sizeof text; i++)
    text[i] = "etaoin shrdlu cm"[(seed = seed * 1664525 + 1013904223) >> 28];
  uLongf packed_size = sizeof packed, back_size = sizeof back;
  if (compress(packed, &packed_size, text, sizeof text) ||
      uncompress(back, &back_size, packed, packed_size) || memcmp(text, back, sizeof text))
    __builtin_trap();
  return 0;
}
