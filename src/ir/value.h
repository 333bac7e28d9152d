// What a register holds: a word or a term, and a tag. A plain integer has the tag 0, so concrete
// code tests one word to stay on its fast path. A value does not know its width; instructions do.
#pragma once
#include "term/node.h"

struct value {
  union {
    uint64_t bits; // zero-extended
    struct {       // with TAG_TERM
      term_t term;
      // TERM_NONE, or the mask of bits that were never set; they read as 0. With TAG_POISON it is
      // instead the index of the instruction that made the value poison, or 0 where none did.
      term_t shadow;
    };
  };
  uint64_t tag; // the flags below, and an origin
};

// The value is symbolic, has unset bits, or is wider than 64 bits.
#define TAG_TERM (UINT64_C(1) << 63)
#define TAG_POISON (UINT64_C(1) << 62)

// An origin names the object that a pointer came from; ir/address.h makes them. These three name
// no object, and a pointer with one of the first two is resolved by its address.
enum {
  ORIGIN_NONE = 0,
  ORIGIN_MIXED = 1, // computed from pointers in a way that could lead to any object
  ORIGIN_NULL = 2,  // a null pointer plus an offset
};

#define ORIGIN_IS_LIMITED (UINT64_C(1) << 61)
enum { IDENTITY_BITS = 40 }; // the low bits of an origin, which are the same all over its object

static inline bool origins_agree(uint64_t a, uint64_t b) {
  return !((a ^ b) & width_mask(IDENTITY_BITS));
}

static inline bool value_is_term(struct value value) { return value.tag & TAG_TERM; }
static inline uint64_t value_origin(struct value value) { return value.tag & (TAG_POISON - 1); }
static inline struct value value_word(uint64_t bits) { return (struct value){.bits = bits}; }
static inline struct value value_pointer(uint64_t address, uint64_t origin) {
  return (struct value){.bits = address, .tag = origin};
}

// The origin of a result that could lead to any object.
static inline uint64_t origin_of_mixture(uint64_t a, uint64_t b) { return (a | b) != 0; }

static inline term_t term_zeros(struct terms *terms, unsigned width) {
  return term_constant(terms, width, 0);
}
static inline term_t term_ones(struct terms *terms, unsigned width) {
  return term_not(terms, term_zeros(terms, width));
}

// A value whose bits were never set.
static inline struct value value_unset(struct terms *terms, unsigned width) {
  return (struct value){
      .term = term_zeros(terms, width), .shadow = term_ones(terms, width), .tag = TAG_TERM};
}
