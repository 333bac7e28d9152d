// Adders, multipliers, dividers, shifters and comparators.
#include "solver/backend/arithmetic.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

void word_extend(literal *result, unsigned width, const literal *word, unsigned from,
                 literal fill) {
  for (unsigned i = 0; i < width; i++)
    result[i] = i < from ? word[i] : fill;
}

static literal *new_words(unsigned count, unsigned width) {
  return xcalloc((size_t)count * width, sizeof(literal));
}

literal word_add(struct circuit *circuit, literal *sum, const literal *a, const literal *b,
                 unsigned width, bool subtract) {
  literal carry = subtract ? LITERAL_TRUE : LITERAL_FALSE;
  for (unsigned i = 0; i < width; i++) {
    literal left = a[i], right = subtract ? -b[i] : b[i];
    literal differ = circuit_xor(circuit, left, right);
    sum[i] = circuit_xor(circuit, differ, carry);
    // Where the two agree either is the carry, and a constant folds better.
    carry = circuit_choose(circuit, differ, carry, abs(right) == LITERAL_TRUE ? right : left);
  }
  return carry;
}

void word_negate_if(struct circuit *circuit, literal *word, unsigned width, literal condition) {
  literal seen_one = LITERAL_FALSE;
  for (unsigned i = 0; i < width; i++) {
    literal bit = word[i];
    word[i] = circuit_xor(circuit, bit, circuit_and(circuit, condition, seen_one));
    seen_one = circuit_or(circuit, seen_one, bit);
  }
}

unsigned word_length(const literal *word, unsigned width, bool is_signed) {
  literal fill = is_signed ? word[width - 1] : LITERAL_FALSE;
  while (width > 1 && word[width - 1 - is_signed] == fill)
    width--;
  return width;
}

static unsigned count_unknown(const literal *word, unsigned width) {
  unsigned count = 0;
  for (unsigned i = 0; i < width; i++)
    count += abs(word[i]) != LITERAL_TRUE;
  return count;
}

// A run of ones in the constant costs one subtraction and one addition.
static void multiply_by_constant(struct circuit *circuit, literal *product, const literal *a,
                                 const literal *constant, unsigned width) {
  bool carry = false;
  for (unsigned i = 0; i < width && !circuit->is_abandoned; i++) {
    if ((constant[i] == LITERAL_TRUE) == carry)
      continue;
    carry = i + 1 < width && constant[i + 1] == LITERAL_TRUE;
    word_add(circuit, product + i, product + i, a, width - i, carry);
  }
}

static void multiply_in_full(struct circuit *circuit, literal *product, const literal *a,
                             const literal *b, unsigned width) {
  bool swap = count_unknown(a, width) < count_unknown(b, width);
  const literal *word = swap ? b : a, *factor = swap ? a : b;
  word_extend(product, width, NULL, 0, LITERAL_FALSE);
  if (!count_unknown(factor, width)) {
    multiply_by_constant(circuit, product, word, factor, width);
    return;
  }
  literal *row = new_words(1, width);
  // The copies of a sign are together worth minus the first.
  unsigned rows = word_length(factor, width, true);
  for (unsigned i = 0; i < rows && !circuit->is_abandoned; i++) {
    if (factor[i] == LITERAL_FALSE)
      continue;
    for (unsigned j = 0; j < width - i; j++)
      row[j] = circuit_and(circuit, word[j], factor[i]);
    word_add(circuit, product + i, product + i, row, width - i, i + 1 == rows && rows < width);
  }
  free(row);
}

void word_multiply(struct circuit *circuit, literal *product, const literal *a, const literal *b,
                   unsigned width) {
  unsigned length = word_length(a, width, true) + word_length(b, width, true);
  if (length >= width || (a[width - 1] == LITERAL_FALSE && b[width - 1] == LITERAL_FALSE))
    length = width;
  multiply_in_full(circuit, product, a, b, length);
  word_extend(product, width, product, length, product[length - 1]);
}

// Long division, which takes gates only for the divisor's own bits at each step. With a divisor of
// 0 every step fits, so the quotient is right, but the rest may lose its top.
void word_divide(struct circuit *circuit, literal *quotient, literal *remainder, const literal *a,
                 const literal *b, unsigned width) {
  unsigned narrow = word_length(b, width, false), room = narrow + 1;
  literal *rest = new_words(3, room), *divisor = rest + room, *difference = divisor + room;
  word_extend(rest, room, NULL, 0, LITERAL_FALSE);
  word_extend(divisor, room, b, narrow, LITERAL_FALSE);
  word_extend(quotient, width, NULL, 0, LITERAL_FALSE);
  // The dividend's leading zeros leave the rest 0, and fit only a divisor of 0.
  literal is_by_zero = LITERAL_TRUE;
  for (unsigned i = narrow; i--;)
    is_by_zero = circuit_and(circuit, is_by_zero, -b[i]);
  unsigned digits = width;
  for (; digits && a[digits - 1] == LITERAL_FALSE; digits--)
    quotient[digits - 1] = is_by_zero;
  for (unsigned i = digits; i-- && !circuit->is_abandoned;) {
    memmove(rest + 1, rest, narrow * sizeof *rest);
    rest[0] = a[i];
    quotient[i] = word_add(circuit, difference, rest, divisor, room, true);
    // The rest is never more than the part of the dividend that has been brought down.
    for (unsigned j = 0; j < narrow && j < digits - i; j++)
      rest[j] = circuit_choose(circuit, quotient[i], difference[j], rest[j]);
  }
  word_extend(remainder, width, rest, narrow, LITERAL_FALSE);
  for (unsigned i = narrow; i < digits; i++)
    remainder[i] = circuit_and(circuit, is_by_zero, a[i]);
  free(rest);
}

void word_shift(struct circuit *circuit, literal *word, const literal *amount, unsigned width,
                bool left, literal fill) {
  literal too_far = LITERAL_FALSE;
  for (unsigned stage = 0; stage < width; stage++) {
    if (stage >= 31 || 1U << stage >= width) {
      too_far = circuit_or(circuit, too_far, amount[stage]);
      continue;
    }
    unsigned distance = 1U << stage;
    for (unsigned done = 0; done < width; done++) {
      unsigned i = left ? width - 1 - done : done;
      literal moved = done + distance >= width ? fill : word[left ? i - distance : i + distance];
      word[i] = circuit_choose(circuit, amount[stage], moved, word[i]);
    }
  }
  for (unsigned i = 0; i < width; i++)
    word[i] = circuit_choose(circuit, too_far, fill, word[i]);
}

// From the top down, so that comparisons with nearby constants share most of their gates.
literal word_equal(struct circuit *circuit, const literal *a, const literal *b, unsigned width) {
  literal equal = LITERAL_TRUE;
  for (unsigned i = width; i--;)
    equal = circuit_and(circuit, equal, -circuit_xor(circuit, a[i], b[i]));
  return equal;
}

literal word_less(struct circuit *circuit, const literal *a, const literal *b, unsigned width,
                  bool is_signed) {
  literal less = LITERAL_FALSE;
  for (unsigned i = 0; i < width; i++) {
    literal decides = abs(a[i]) == LITERAL_TRUE ? -a[i] : b[i];
    if (is_signed && i == width - 1)
      decides = -decides;
    less = circuit_choose(circuit, circuit_xor(circuit, a[i], b[i]), decides, less);
  }
  return less;
}

literal word_sum_overflows(struct circuit *circuit, const literal *a, const literal *b,
                           unsigned width, bool subtract) {
  literal *sum = new_words(1, width);
  word_add(circuit, sum, a, b, width, subtract);
  literal signs_differ = circuit_xor(circuit, a[width - 1], b[width - 1]);
  literal sign_changes = circuit_xor(circuit, a[width - 1], sum[width - 1]);
  free(sum);
  return circuit_and(circuit, subtract ? signs_differ : -signs_differ, sign_changes);
}

// Either the operands' leading bits are too high between them, or else the product fits in one more
// bit, and that bit tells. This avoids a multiplier of twice the width.
literal word_product_overflows(struct circuit *circuit, const literal *a, const literal *b,
                               unsigned width, bool is_signed) {
  unsigned room = width + 1, digits = width - is_signed;
  literal a_sign = is_signed ? a[width - 1] : LITERAL_FALSE;
  literal b_sign = is_signed ? b[width - 1] : LITERAL_FALSE;
  literal a_is_high = LITERAL_FALSE, overflows = LITERAL_FALSE;
  for (unsigned i = 1; i < digits; i++) {
    a_is_high = circuit_or(circuit, a_is_high, circuit_xor(circuit, a[digits - i], a_sign));
    literal both = circuit_and(circuit, a_is_high, circuit_xor(circuit, b[i], b_sign));
    overflows = circuit_or(circuit, overflows, both);
  }
  literal *product = new_words(3, room), *wide_a = product + room, *wide_b = wide_a + room;
  word_extend(wide_a, room, a, width, a_sign);
  word_extend(wide_b, room, b, width, b_sign);
  word_multiply(circuit, product, wide_a, wide_b, room);
  literal spills =
      circuit_xor(circuit, product[width], is_signed ? product[width - 1] : LITERAL_FALSE);
  free(product);
  return circuit_or(circuit, overflows, spills);
}
