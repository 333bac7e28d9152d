// The machine's registers, each cut into parts of at most 64 bits, and sets of those parts.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { VECTOR_WORDS = 4, X87_DEPTH = 8, MOST_SAVES = 6 };

// clang-format off
enum part { // NOLINT(cert-int09-c,readability-enum-initial-value): it has ranges
  RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
  // The low 32 bits of each of those, once more. Code that reads no more of a register then needs
  // no conversions, and the whole is computed only where it is read.
  GENERAL_HALVES,
  // FLAG_LESS is the sign flag XOR the overflow flag, since that is what comparisons test.
  FLAG_CARRY = GENERAL_HALVES + 16, FLAG_PARITY, FLAG_ADJUST, FLAG_ZERO, FLAG_SIGN, FLAG_LESS,
  X87_CONDITIONS, // of the status word
  X87_MANTISSAS,  // from the top of the stack down
  X87_EXPONENTS = X87_MANTISSAS + X87_DEPTH,
  VECTORS = X87_EXPONENTS + X87_DEPTH, // VECTOR_WORDS for each
  VECTOR_HALVES = VECTORS + 16 * VECTOR_WORDS,
  STACK_ARGUMENTS = VECTOR_HALVES + 16, // points at those that the caller has passed
  // The rest are a routine's own, and start as zeros.
  FLAG_DIRECTION,
  JUMP_TARGET,
  SAVES, // the registers that it pushes first
  PART_COUNT = SAVES + MOST_SAVES,
};
// clang-format on

static inline enum part vector_word(unsigned vector, unsigned word) {
  return VECTORS + vector * VECTOR_WORDS + word;
}

// The part that repeats this one's low 32 bits, or PART_COUNT.
static inline enum part half_of(enum part part) {
  if (part >= VECTORS && part < VECTOR_HALVES && (part - VECTORS) % VECTOR_WORDS == 0)
    return VECTOR_HALVES + (part - VECTORS) / VECTOR_WORDS;
  return part < GENERAL_HALVES ? GENERAL_HALVES + part : PART_COUNT;
}

// The opposite, or else the part itself.
static inline enum part whole_of(enum part part) {
  if (part >= VECTOR_HALVES && part < STACK_ARGUMENTS)
    return vector_word(part - VECTOR_HALVES, 0);
  return part >= GENERAL_HALVES && part < FLAG_CARRY ? part - GENERAL_HALVES : part;
}

static inline unsigned part_width(enum part part) {
  if ((part >= FLAG_CARRY && part <= FLAG_LESS) || part == FLAG_DIRECTION)
    return 1;
  if (part == X87_CONDITIONS || (part >= X87_EXPONENTS && part < VECTORS))
    return 16;
  return whole_of(part) != part ? 32 : 64;
}

// A general register that a callee must leave as it was.
static inline bool part_is_preserved(enum part part) {
  part = whole_of(part);
  return (part >= RBX && part <= RBP) || (part >= R12 && part <= R15);
}

struct parts {
  uint64_t words[(PART_COUNT + 63) / 64];
};

static inline bool parts_have(struct parts set, enum part part) {
  return set.words[part / 64] >> part % 64 & 1;
}
static inline void parts_add(struct parts *set, enum part part) {
  set->words[part / 64] |= UINT64_C(1) << part % 64;
}
// With its half.
static inline void parts_add_whole(struct parts *set, enum part part) {
  parts_add(set, part);
  if (half_of(part) != PART_COUNT)
    parts_add(set, half_of(part));
}

#define PARTS_OPERATION(name, word)                                 \
  static inline struct parts name(struct parts a, struct parts b) { \
    for (unsigned i = 0; i < sizeof a.words / sizeof *a.words; i++) \
      a.words[i] = (word);                                          \
    return a;                                                       \
  }
PARTS_OPERATION(parts_union, a.words[i] | b.words[i])
PARTS_OPERATION(parts_common, a.words[i] & b.words[i])
PARTS_OPERATION(parts_without, a.words[i] & ~b.words[i])
#undef PARTS_OPERATION

// The first from `part` on, or PART_COUNT.
static inline enum part parts_next(struct parts set, unsigned part) {
  for (; part < PART_COUNT; part = (part | 63) + 1)
    if (set.words[part / 64] >> part % 64)
      return part + (unsigned)__builtin_ctzll(set.words[part / 64] >> part % 64);
  return PART_COUNT;
}
static inline bool parts_are_empty(struct parts set) { return parts_next(set, 0) == PART_COUNT; }

// Returns whether the set has grown.
static inline bool parts_grow(struct parts *set, struct parts more) {
  bool grows = !parts_are_empty(parts_without(more, *set));
  *set = parts_union(*set, more);
  return grows;
}

#define PARTS_EACH(part, set)                                    \
  for (enum part part = parts_next(set, 0); (part) < PART_COUNT; \
       (part) = parts_next(set, (part) + 1))
