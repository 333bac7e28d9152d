// What an equation says modulo a divisor. The quotients drop out, and what is left is scaled so
// that its first factor is 1. If only one multiple of the divisor is then in reach, that is a
// second equation: 10x - 10y = 97q becomes x = y for digits, as the proof of a check digit needs.
#include "solver/integer/system.h"

// The residue that is nearest to 0.
static number residue(number a, number modulus) {
  return a - modulus * floor_quotient(a + modulus / 2, modulus);
}

// By Euclid's algorithm; 1 if there is no inverse.
static number inverse(number a, number modulus) {
  number rests[2] = {modulus, a < 0 ? a + modulus : a}, factors[2] = {0, 1};
  while (rests[1]) {
    number quotient = floor_quotient(rests[0], rests[1]);
    number rest = rests[0] - quotient * rests[1], factor = factors[0] - quotient * factors[1];
    rests[0] = rests[1];
    rests[1] = rest;
    factors[0] = factors[1];
    factors[1] = factor;
  }
  return rests[0] == 1 ? factors[0] : 1;
}

static void require_modulo(struct system *system, const struct form *zero, number modulus,
                           uint64_t why) {
  struct form reduced = form_constant(0);
  number scale = 0;
  for (uint32_t i = 0; i < zero->count; i++) {
    struct monomial monomial = system->monomials.at[zero->first + i];
    number factor = residue(monomial.factor, modulus);
    if (!factor)
      continue;
    scale = scale ? scale : inverse(factor, modulus);
    struct form variable = form_of_variable(system, monomial.variable);
    reduced = form_sum(system, &reduced, residue(scale * factor, modulus), &variable);
  }
  if (!scale || reduced.count == zero->count)
    return;
  reduced = form_affine(system, 1, &reduced, scale * residue(zero->constant, modulus));
  struct span multiples = span_solved(reduced.span, modulus, 0);
  if (multiples.low >= multiples.high)
    system_require(system, &reduced, span_only(multiples.low * modulus), why | zero->why);
}

void system_require_zero(struct system *system, struct form *form, uint64_t why) {
  number last = 0;
  VECTOR_EACH (pair, system->pairs) {
    number modulus = pair->b.constant;
    if (pair->kind != PAIR_QUOTIENT || pair->b.count || modulus == last || modulus < 2 ||
        modulus > INT32_MAX)
      continue;
    last = modulus;
    require_modulo(system, form, modulus, why);
  }
  system_require(system, form, span_only(0), why);
}
