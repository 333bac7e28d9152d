// Circuits for arithmetic on words: arrays of `width` literals, least significant first. A result
// may not overlap an operand unless that is said.
#pragma once
#include "solver/backend/circuit.h"

// sum = a + b, or a - b. Returns the carry out, which for a difference means no borrow. The result
// may be either operand.
literal word_add(struct circuit *circuit, literal *sum, const literal *a, const literal *b,
                 unsigned width, bool subtract);
// Negates the word in place if the condition holds.
void word_negate_if(struct circuit *circuit, literal *word, unsigned width, literal condition);
// How many low bits hold the word. The others are 0, or copies of the sign.
unsigned word_length(const literal *word, unsigned width, bool is_signed);
void word_multiply(struct circuit *circuit, literal *product, const literal *a, const literal *b,
                   unsigned width);
// Unsigned. A zero divisor gives a quotient of all ones, and the dividend as the remainder.
void word_divide(struct circuit *circuit, literal *quotient, literal *remainder, const literal *a,
                 const literal *b, unsigned width);
// Shifts the word in place, bringing in `fill`.
void word_shift(struct circuit *circuit, literal *word, const literal *amount, unsigned width,
                bool left, literal fill);

literal word_equal(struct circuit *circuit, const literal *a, const literal *b, unsigned width);
literal word_less(struct circuit *circuit, const literal *a, const literal *b, unsigned width,
                  bool is_signed);
literal word_sum_overflows(struct circuit *circuit, const literal *a, const literal *b,
                           unsigned width, bool subtract);
literal word_product_overflows(struct circuit *circuit, const literal *a, const literal *b,
                               unsigned width, bool is_signed);

// Copies `from` literals, and fills the rest of `width`.
void word_extend(literal *result, unsigned width, const literal *word, unsigned from, literal fill);
