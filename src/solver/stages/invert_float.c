// Inverses of the floating-point operations, at up to 64 bits. Rounding makes them miss by a
// little, so a bold guess is also moved by a few units in the last place.
#include "solver/stages/invert.h"
#include "term/float.h"

#include <float.h>
#include <math.h>
#include <string.h>

static double to_real(uint64_t bits, unsigned width) {
  double real = 0;
  if (width < 64)
    bits = term_float_word(TERM_FLOAT_TO_FLOAT, width, 64, bits, 0);
  memcpy(&real, &bits, sizeof real);
  return real;
}

static uint64_t to_bits(double real, unsigned width) {
  uint64_t bits = 0;
  memcpy(&bits, &real, sizeof bits);
  return width < 64 ? term_float_word(TERM_FLOAT_TO_FLOAT, 64, width, bits, 0) : bits;
}

// The float that is so many representable values above this one.
static uint64_t advance(uint64_t bits, int64_t distance, unsigned width) {
  uint64_t sign = width_sign(width);
  uint64_t rank = (bits & sign ? -(bits ^ sign) : bits) + (uint64_t)distance;
  return (int64_t)rank < 0 ? -rank | sign : rank;
}

static double special(const struct inversion *inversion) {
  struct random *random = inversion->random;
  bool single = inversion->width == 32;
  int exponents = single ? FLT_MAX_EXP : DBL_MAX_EXP;
  double own = to_real(inversion->own, inversion->width);
  const double choices[] = {
      0,
      1,
      INFINITY,
      NAN,
      single ? FLT_MAX : DBL_MAX,
      single ? FLT_MIN : DBL_MIN,
      single ? FLT_TRUE_MIN : DBL_TRUE_MIN,
      ldexp(1, (int)random_below(random, 2 * (uint64_t)exponents) - exponents),
      ldexp(1, (int)random_below(random, 64)),
      (double)random_below(random, 1000) / 10,
      own * 2,
      own / 2,
  };
  double choice = choices[random_below(random, COUNT_OF(choices))];
  return random_below(random, 3) ? choice : -choice;
}

static uint64_t invert_less(const struct inversion *inversion) {
  bool upwards = inversion->side == inversion->wanted;
  int64_t distance = (int64_t)inversion->wanted;
  if (inversion->is_bold)
    distance += (int64_t)random_magnitude(inversion->random, inversion->width - 5);
  return advance(inversion->other, upwards ? distance : -distance, inversion->width);
}

static double invert_arithmetic(const struct inversion *inversion) {
  const struct term_node *node = inversion->node;
  if (node->op == TERM_FLOAT_TO_SIGNED)
    return (double)word_signed(inversion->wanted, node->width);
  double wanted = to_real(inversion->wanted, node->width);
  double other = to_real(inversion->other, inversion->width);
  switch (node->op) {
  case TERM_FADD: return wanted - other;
  case TERM_FSUB: return inversion->side ? other - wanted : wanted + other;
  case TERM_FMUL:
    if (node->operands[0] == node->operands[1])
      return copysign(sqrt(wanted), to_real(inversion->own, inversion->width));
    return other == 0 ? special(inversion) : wanted / other;
  case TERM_FDIV: return inversion->side ? other / wanted : wanted * other;
  case TERM_FSQRT: return wanted * wanted;
  default: return wanted;
  }
}

static uint64_t invert_from_integer(const struct inversion *inversion) {
  uint64_t nearest =
      term_float_word(TERM_FLOAT_TO_SIGNED, inversion->node->width, 64, inversion->wanted, 0);
  return nearest + random_below(inversion->random, 3) - 1;
}

// Another mode misses by no more than rounding does anyway.
static uint64_t invert_rounded(const struct inversion *inversion) {
  struct term_node plain = *inversion->node;
  struct inversion nearest = *inversion;
  plain.op = (uint8_t)float_operation_unpack(plain.detail).op;
  nearest.node = &plain;
  return invert_float(&nearest);
}

static bool takes_floats(const struct term_node *node) {
  return !float_op_takes_integer(float_operation_unpack(node->detail).op);
}

uint64_t invert_float(const struct inversion *inversion) {
  enum term_op op = inversion->node->op;
  unsigned width = inversion->width;
  if (op == TERM_FLOAT_ROUNDED)
    return invert_rounded(inversion);
  if (op == TERM_FLOAT_DIGITS || (op == TERM_FLOAT_EXCEPTIONS && !takes_floats(inversion->node)))
    return random_magnitude(inversion->random, width);
  if (float_op_takes_integer(op))
    return invert_from_integer(inversion);
  if (op == TERM_FLOAT_EXCEPTIONS)
    return to_bits(special(inversion), width);
  if ((inversion->is_bold && !random_below(inversion->random, 6)) ||
      (op == TERM_FEQ && !inversion->wanted))
    return to_bits(special(inversion), width);
  if (op == TERM_FEQ)
    return inversion->other;
  if (op == TERM_FLT)
    return invert_less(inversion);
  uint64_t bits = to_bits(invert_arithmetic(inversion), width);
  if (!inversion->is_bold || random_below(inversion->random, 2))
    return bits;
  return advance(bits, (int64_t)random_below(inversion->random, 5) - 2, width);
}
