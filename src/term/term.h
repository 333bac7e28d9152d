// Terms: interned, immutable expressions over input bytes, named by 32-bit handles.
//
// Every term is a bit-vector. A Boolean is a term of width 1, and a float is its bit pattern: the
// floating-point operations read a width of 80 as x87's long double, and one of 16, 32, 64 or 128
// as IEEE 754's binary format. They round to nearest, but for those that term_float makes.
// Constructors rewrite as they build, so equal handles mean equal values, and operations on
// constants always give constants, at every width. No function here recurses on a term's depth.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef uint32_t term_t;

enum {
  TERM_NONE = 0, // no term has this handle
  TERM_FALSE = 1,
  TERM_TRUE = 2,
  TERM_MAX_WIDTH = 32768,
};

// Integer operations are total, with SMT-LIB's meaning for a zero divisor and for a shift by the
// width or more. Floating point rounds to nearest even and gives the bits that x86 gives (SSE for
// 32 and 64, x87 for 80), NaNs included. Run folders hold these numbers, so new ones go last.
enum term_op {
  TERM_CONSTANT,
  TERM_INPUT, // one byte of input
  TERM_EXTRACT,
  TERM_CONCAT, // the first operand is the high part
  TERM_ITE,
  TERM_TABLE,
  // Two operands of one width; the result has that width.
  TERM_ADD,
  TERM_SUB,
  TERM_MUL,
  TERM_UDIV,
  TERM_SDIV,
  TERM_UREM,
  TERM_SREM,
  TERM_AND,
  TERM_OR,
  TERM_XOR,
  TERM_SHL,
  TERM_LSHR,
  TERM_ASHR,
  TERM_FADD,
  TERM_FSUB,
  TERM_FMUL,
  TERM_FDIV,
  // Two operands of one width; the result is a Boolean.
  TERM_EQ,
  TERM_ULT,
  TERM_SLT,
  TERM_SADD_OVERFLOWS,
  TERM_SSUB_OVERFLOWS,
  TERM_SMUL_OVERFLOWS,
  TERM_UMUL_OVERFLOWS,
  TERM_FEQ, // false if either is a NaN; +0 equals -0
  TERM_FLT, // false if either is a NaN
  // One operand; the result has its width.
  TERM_NOT,
  TERM_FSQRT,
  // One operand, converted to a given width.
  TERM_ZEXT,
  TERM_SEXT,
  TERM_FLOAT_TO_FLOAT,
  TERM_SIGNED_TO_FLOAT,
  TERM_UNSIGNED_TO_FLOAT,
  TERM_FLOAT_TO_SIGNED, // towards zero; a NaN or a value that does not fit gives the least integer
  // Two operands of one width; see term/float.h.
  TERM_FLOAT_ROUNDED,
  TERM_FLOAT_EXCEPTIONS,
  TERM_FLOAT_DIGITS,
  TERM_OP_COUNT
};

struct terms;

struct terms *terms_new(void);
void terms_free(struct terms *terms);

// `value` is truncated or zero-extended to the width.
term_t term_constant(struct terms *terms, unsigned width, uint64_t value);
// Least significant word first; there are (width + 63) / 64 of them.
term_t term_wide_constant(struct terms *terms, unsigned width, const uint64_t *words);
// Byte number `index` of all the input that a path has asked for, in order of creation.
term_t term_input(struct terms *terms, uint32_t index);
term_t term_unary(struct terms *terms, enum term_op op, term_t operand);
term_t term_binary(struct terms *terms, enum term_op op, term_t left, term_t right);
// An extension, or FLOAT_TO_FLOAT, to the operand's own width gives the operand. An integer that is
// converted to or from a float has at most 128 bits.
term_t term_convert(struct terms *terms, enum term_op op, term_t operand, unsigned width);
bool term_can_convert(enum term_op op, unsigned from, unsigned to);
term_t term_extract(struct terms *terms, term_t operand, unsigned low, unsigned width);
term_t term_concat(struct terms *terms, term_t high, term_t low);
term_t term_ite(struct terms *terms, term_t condition, term_t then, term_t otherwise);
// entries[index]. The entries have one width and need not be constants; the index is at most 64
// bits wide. Callers make sure that the index is below `count`: if it is not, the value is the last
// entry.
term_t term_table(struct terms *terms, const term_t *entries, uint32_t count, term_t index);

static inline term_t term_not(struct terms *terms, term_t operand) {
  return term_unary(terms, TERM_NOT, operand);
}

unsigned term_width(const struct terms *terms, term_t term);
bool term_is_constant(const struct terms *terms, term_t term);
// A constant's low 64 bits.
uint64_t term_constant_value(const struct terms *terms, term_t term);

// What holds of a value of at most 64 bits.
struct bounds {
  uint64_t zeros, ones; // bits known to be 0, and to be 1; both are clear above the width
  uint64_t low, high;   // the unsigned range, inclusive
};

// What holds of the term for every input.
struct bounds term_bounds(const struct terms *terms, term_t term);

// Floating point on concrete words, exactly as terms do it, for widths of at most 64. `op` is a
// floating-point operation; `right` is ignored if it has one operand. `detail` is as in a node.
uint64_t term_float_word(enum term_op op, uint32_t detail, unsigned result_width, uint64_t left,
                         uint64_t right);

// Prints the term for people, cut short if it is large.
void term_print(const struct terms *terms, term_t term, FILE *out);

// A term remembers who first built it, as a number that is 0 for nobody. Constants and inputs are
// not counted.
struct term_tally {
  uint64_t made, used;
};
void terms_add_makers(struct terms *terms, uint32_t limit);
struct term_tally terms_tally(const struct terms *terms, uint32_t maker);
void term_note_first_use(struct terms *terms, term_t root);

// Reclaiming. Between steps, mark every root, let the holders of tables keyed by handle drop what
// is not marked, then sweep. A sweep frees the rest for reuse and clears the marks.
size_t terms_count(const struct terms *terms);
size_t terms_bytes(const struct terms *terms);
void term_mark(struct terms *terms, term_t root); // and all below it; TERM_NONE is ignored
bool term_is_marked(const struct terms *terms, term_t term);
void terms_sweep(struct terms *terms);
