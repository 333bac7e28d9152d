// Runs each form of instruction on random and boundary operands, and prints a digest of its
// results. Usage: check_forms CASES [terms]. With `terms`, every operand has a symbolic zero mixed
// in.
#include "forms.h"

#include <klee/klee.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <tine.h>

#pragma weak tine_make_symbolic
#pragma weak tine_assume
#pragma weak klee_get_value_i64

enum { WORDS = sizeof(struct state) / 8, ARITHMETIC_FLAGS = 0xcd5, USUAL_CONTROL = 0x37f };

extern const struct form forms[];

static uint64_t next(uint64_t *seed) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return *seed ^ *seed >> 29;
}

static uint64_t special_float(uint64_t *seed, unsigned width) {
  static const float singles[] = {
      0, 0.5F, 1, 1.5F, 2.5F, 3e9F, 1e-41F, 3e38F, __builtin_inff(), __builtin_nanf("5")};
  static const double doubles[] = {
      0, 0.5, 1, 1.5, 2.5, 1e19, 1e-310, 1e308, __builtin_inf(), __builtin_nans("7")};
  union {
    uint64_t bits;
    float single;
    double number;
  } view = {0};
  uint64_t choice = next(seed) % 20;
  double ordinary = (double)(next(seed) % 100000) / 64;
  if (width == 32)
    view.single = choice < 10 ? singles[choice] : (float)ordinary;
  else
    view.number = choice < 10 ? doubles[choice] : ordinary;
  return view.bits | next(seed) % 2 << (width - 1);
}

// Its lanes have one width, and each is often at a boundary.
static uint64_t operand(uint64_t *seed, unsigned style) {
  unsigned width = 8U << style % 4;
  uint64_t word = 0, ones = UINT64_MAX >> (64 - width);
  for (unsigned low = 0; low < 64; low += width) {
    const uint64_t lanes[] = {0,          1,         ones, ones / 2, ones / 2 + 1, next(seed) % 70,
                              next(seed), next(seed)};
    word |= (style >= 6 ? special_float(seed, width) : lanes[next(seed) % 8] & ones) << low;
  }
  return word;
}

static void fill(uint64_t *words, uint64_t *seed, unsigned style) {
  struct state *state = (struct state *)words;
  for (unsigned i = 0; i < WORDS; i++)
    words[i] = i >= 4 && next(seed) % 8 == 0 ? words[i - 4] : operand(seed, style);
  for (unsigned i = 0; i < STATE_FLOATS; i++) {
    union {
      uint64_t bits;
      double number;
    } view = {special_float(seed, 64)};
    long double number = view.number;
    state->floats[i][1] &= 0xffff;
    if (style % 4)
      __builtin_memcpy(state->floats[i], &number, 10);
  }
  state->flags = next(seed) & ARITHMETIC_FLAGS;
  state->control = USUAL_CONTROL | (next(seed) & 0xc00);
  state->usual_control = USUAL_CONTROL;
}

// The divisor is in RCX, and in memory.
static bool prepare_division(struct state *state, int kind, uint64_t *seed) {
  unsigned width = (unsigned)abs(kind);
  uint64_t ones = UINT64_MAX >> (64 - width), *generals = state->generals;
  generals[2] = next(seed) % 2 ? generals[2] : next(seed) % 3 - 1;
  state->memory[0] = generals[1];
  unsigned __int128 whole =
      width == 8 ? generals[0] & 0xffff
                 : (unsigned __int128)(generals[2] & ones) << width | (generals[0] & ones);
  uint64_t divisor = generals[1] & ones;
  if (kind < 0) {
    whole = whole >> (2 * width - 1) ? -(whole | ~(unsigned __int128)0 << (2 * width - 1)) : whole;
    divisor = divisor > ones / 2 ? -divisor & ones : divisor;
  }
  return whole >> (width - (kind < 0)) < divisor;
}

// All the forms get the same operands.
int main(int argc, char **argv) {
  unsigned cases = (unsigned)atoi(argv[1]);
  bool has_terms = argc > 2 && tine_make_symbolic;
  uint64_t zero = 0, seed = 1, (*inputs)[WORDS] = malloc(cases * sizeof *inputs);
  if (has_terms) {
    tine_make_symbolic(&zero, sizeof zero, "zero");
    tine_assume(zero == 0);
  }
  for (unsigned i = 0; i < cases; i++)
    fill(inputs[i], &seed, i * 3 % 8);
  for (const struct form *form = forms; form->run; form++) {
    uint64_t digest = 0;
    for (unsigned i = 0; i < cases; i++) {
      static union {
        struct state state;
        uint64_t words[WORDS];
      } now;
      __builtin_memcpy(now.words, inputs[i], sizeof now);
      if (form->divides && !prepare_division(&now.state, form->divides, &seed))
        continue;
      for (unsigned word = 0; has_terms && word < WORDS; word++)
        now.words[word] ^= zero;
      form->run(now.state.memory);
      now.state.flags &= ARITHMETIC_FLAGS & ~form->undefined_flags;
      for (unsigned word = 0; word < WORDS; word++)
        digest = (digest << 5 | digest >> 59) * 3 + now.words[word];
      digest = has_terms ? (uint64_t)klee_get_value_i64((int64_t)digest) : digest;
    }
    printf("%08x %s\n", (uint32_t)(digest ^ digest >> 32), form->text);
  }
  free(inputs);
  return 0;
}
