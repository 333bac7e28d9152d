// An object file of fragments, linked into an image.
#pragma once
#include "frontends/x86/fragment.h"
#include "frontends/x86/image/image.h"

// Each undefined symbol stands in the middle of a stretch of addresses of its own.
enum { FRAGMENT_IMAGE = 0x40000000, FRAGMENT_SYMBOLS = 0x50000000, SYMBOL_STRIDE = 1 << 20 };

struct fragment_file {
  struct image *image;
  VECTOR(struct range) functions; // by number
  address_vector unlinked;        // the places whose relocations are of another kind than relative
  VECTOR(char *) symbols;         // the undefined ones
};

static inline uint64_t fragment_symbol_address(size_t number) {
  return FRAGMENT_SYMBOLS + number * SYMBOL_STRIDE + SYMBOL_STRIDE / 2;
}
