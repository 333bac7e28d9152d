// bzip2 packs and unpacks 1.5 MB of made-up text.
// package: bzip2
// build: -I. @(blocksort|huffman|crctable|randtable|compress|decompress|bzlib).c
#include <bzlib.h>
#include <string.h>

static char text[3 << 19], packed[2 << 20], back[3 << 19];

int main(void) {
  unsigned seed = 1, packed_size = sizeof packed, back_size = sizeof back;
  for (size_t i = 0; i < sizeof text; i++)
    text[i] = "etaoin shrdlu cm"[(seed = seed * 1664525 + 1013904223) >> 28];
  if (BZ2_bzBuffToBuffCompress(packed, &packed_size, text, sizeof text, 9, 0, 0) ||
      BZ2_bzBuffToBuffDecompress(back, &back_size, packed, packed_size, 0, 0) ||
      memcmp(text, back, sizeof text))
    __builtin_trap();
}
