// AES, and products without carries.
#include "frontends/x86/meaning/lifter.h"
#include "x86/aes.h"

static ref aes_column(struct lifter *lifter, const struct lanes *words, unsigned steps,
                      unsigned column) {
  const ref *state = words->at + column / 4 * 2;
  return HELPER("__x86_aes", 32, state[0], state[1], NUMBER(32, steps), NUMBER(32, column % 4));
}

// `op` is the steps, and `detail` says whether a key is added.
LIFT(aes_round) {
  struct lanes state = (meaning->detail ? first_source : last_source)(lifter, 64);
  struct lanes result = meaning->detail ? last_source(lifter, 32) : (struct lanes){.count = 4};
  for (unsigned i = 0; i < result.count; i++) {
    ref column = aes_column(lifter, &state, meaning->op, i);
    result.at[i] = meaning->detail ? APPLY(XOR, column, result.at[i]) : column;
  }
  write_lanes(lifter, 0, &result);
}

LIFT(assist_key) {
  struct lanes key = last_source(lifter, 64), result = {.count = 4};
  for (unsigned i = 0; i < result.count; i += 2) {
    ref word = result.at[i] = aes_column(lifter, &key, AES_SUBSTITUTES, i + 1);
    ref low = EXTRACT(word, 0, 8), rotated = CONCAT(low, EXTRACT(word, 8, 24));
    result.at[i + 1] = WITH(XOR, rotated, immediate_byte(lifter));
  }
  write_lanes(lifter, 0, &result);
}

LIFT(carryless_product) {
  struct lanes a = first_source(lifter, 64), b = last_source(lifter, 64), result = a;
  unsigned control = immediate_byte(lifter);
  for (unsigned i = 0; i < a.count; i++)
    result.at[i] = HELPER("__x86_carryless_product", 64, a.at[i / 2 * 2 + (control & 1)],
                          b.at[i / 2 * 2 + (control >> 4 & 1)], NUMBER(32, i % 2));
  write_lanes(lifter, 0, &result);
}

enum { LAST_ROUND = AES_SHIFTS_ROWS | AES_SUBSTITUTES, ROUND = LAST_ROUND | AES_MIXES_COLUMNS };

MEANINGS(cipher_meanings) = {
    ROWS(AESENC, aes_round, ROUND, .detail = true),
    ROWS(AESENCLAST, aes_round, LAST_ROUND, .detail = true),
    ROWS(AESDEC, aes_round, ROUND | AES_IS_INVERSE, .detail = true),
    ROWS(AESDECLAST, aes_round, LAST_ROUND | AES_IS_INVERSE, .detail = true),
    ROWS(AESIMC, aes_round, AES_MIXES_COLUMNS | AES_IS_INVERSE),
    ROWS(AESKEYGENASSIST, assist_key),
    ROWS(PCLMULQDQ, carryless_product),
};
