// Inverses of the integer operations.
#include "solver/stages/invert.h"

static bool coin(const struct inversion *inversion) { return random_next(inversion->random) & 1; }

static uint64_t arbitrary(const struct inversion *inversion) {
  uint64_t sign = width_sign(inversion->width);
  uint64_t distance = random_magnitude(inversion->random, inversion->width);
  const uint64_t choices[] = {0,
                              1,
                              UINT64_MAX,
                              sign,
                              sign - 1,
                              distance,
                              -distance,
                              inversion->own + distance,
                              inversion->own - distance};
  return choices[random_below(inversion->random, COUNT_OF(choices))];
}

static uint64_t invert_order(const struct inversion *inversion) {
  uint64_t bias = inversion->node->op == TERM_SLT ? width_sign(inversion->width) : 0;
  uint64_t other = inversion->other ^ bias, distance = inversion->wanted;
  bool upwards = inversion->side == inversion->wanted;
  uint64_t room = upwards ? width_mask(inversion->width) - other : other;
  if (inversion->is_bold && coin(inversion))
    distance += random_magnitude(inversion->random, inversion->width);
  distance = min_u64(distance, room);
  return (upwards ? other + distance : other - distance) ^ bias;
}

static uint64_t invert_product(const struct inversion *inversion) {
  if (!inversion->other)
    return arbitrary(inversion);
  int64_t wanted = word_signed(inversion->wanted, inversion->width);
  int64_t other = word_signed(inversion->other, inversion->width);
  // A product that need only be near, as under a comparison, is better not reached by wrapping.
  if (other != -1 && (wanted % other == 0 || coin(inversion)))
    return (uint64_t)(wanted / other) + (wanted % other && coin(inversion));
  int twos = __builtin_ctzll(inversion->other);
  uint64_t odd = inversion->other >> twos, inverse = odd;
  for (int correct_bits = 3; correct_bits < 64; correct_bits *= 2)
    inverse *= 2 - odd * inverse;
  return (inversion->wanted >> twos) * inverse;
}

static uint64_t invert_quotient(const struct inversion *inversion) {
  if (inversion->side == 1)
    return inversion->wanted ? inversion->other / inversion->wanted : inversion->other + 1;
  uint64_t remainder = inversion->is_bold ? random_below(inversion->random, inversion->other) : 0;
  return inversion->wanted * inversion->other + remainder;
}

static uint64_t invert_remainder(const struct inversion *inversion) {
  uint64_t own = inversion->own, other = inversion->other, wanted = inversion->wanted;
  if (inversion->side == 1)
    return coin(inversion) ? other - wanted : arbitrary(inversion);
  bool is_negative = inversion->node->op == TERM_SREM && wanted & width_sign(inversion->width);
  if (!other || is_negative)
    return wanted;
  uint64_t laps = inversion->is_bold ? random_below(inversion->random, 5) - 2 : 0;
  return own - own % other + wanted % other + laps * other;
}

static uint64_t invert_shift(const struct inversion *inversion) {
  uint64_t amount = inversion->other, mask = width_mask(inversion->width);
  if (inversion->side == 1)
    return random_below(inversion->random, inversion->width + 1);
  if (amount >= inversion->width)
    return arbitrary(inversion);
  if (inversion->node->op == TERM_SHL)
    return inversion->wanted >> amount | (inversion->own & ~(mask >> amount));
  return inversion->wanted << amount | (inversion->own & ~(mask << amount));
}

static uint64_t invert_extension(const struct inversion *inversion) {
  uint64_t wanted = inversion->wanted, mask = width_mask(inversion->width);
  if (inversion->node->op == TERM_ZEXT)
    return min_u64(wanted, mask);
  int64_t value = word_signed(wanted, inversion->node->width);
  if (value == word_signed(wanted, inversion->width))
    return wanted;
  return width_sign(inversion->width) - (value > 0);
}

static uint64_t invert_overflow(const struct inversion *inversion) {
  if (!inversion->wanted)
    return coin(inversion) ? 0 : (uint64_t)(word_signed(inversion->own, inversion->width) / 2);
  return inversion->is_bold ? arbitrary(inversion) : width_sign(inversion->width) - coin(inversion);
}

uint64_t invert_integer(const struct inversion *inversion) {
  uint64_t own = inversion->own, other = inversion->other, wanted = inversion->wanted;
  switch (inversion->node->op) {
  case TERM_EXTRACT: {
    unsigned low = node_extract_low(inversion->node);
    return (own & ~(width_mask(inversion->node->width) << low)) | wanted << low;
  }
  case TERM_ADD: return wanted - other;
  case TERM_SUB: return inversion->side ? other - wanted : wanted + other;
  case TERM_MUL: return invert_product(inversion);
  case TERM_UDIV:
  case TERM_SDIV: return invert_quotient(inversion);
  case TERM_UREM:
  case TERM_SREM: return invert_remainder(inversion);
  case TERM_AND: return wanted | (own & ~other);
  case TERM_OR: return wanted & (own | ~other);
  case TERM_XOR: return wanted ^ other;
  case TERM_SHL:
  case TERM_LSHR:
  case TERM_ASHR: return invert_shift(inversion);
  case TERM_EQ:
    if (wanted)
      return other;
    return inversion->is_bold ? arbitrary(inversion) : own + 1;
  case TERM_ULT:
  case TERM_SLT: return invert_order(inversion);
  case TERM_NOT: return ~wanted;
  case TERM_ZEXT:
  case TERM_SEXT: return invert_extension(inversion);
  default: return invert_overflow(inversion);
  }
}
