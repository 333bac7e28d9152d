// The interpreter's handlers. A general one takes any width and any operands. The commonest have
// special forms, which know the width and where each operand is (r for a register, c for a
// constant), and leave anything but plain integers to the general one.
#pragma once
#include "ir/program.h"

// clang-format off
#define GENERAL_HANDLERS(X)                                                                       \
  X(slow) X(cover) X(watch) X(halt)                                                               \
  X(move) X(add) X(sub) X(mul) X(add_checked) X(sub_checked) X(mul_checked)                       \
  X(udiv) X(sdiv) X(urem) X(srem) X(and) X(or) X(xor) X(shl) X(lshr) X(ashr)                      \
  X(eq) X(ne) X(ult) X(ule) X(slt) X(sle) X(popcount) X(leading_zeros) X(trailing_zeros)          \
  X(resize) X(sign_extend) X(float_word) X(select) X(index) X(narrow) X(check) X(ordered_pair) X(shl_signed)                                       \
  X(load8) X(load16) X(load32) X(load64) X(store8) X(store16) X(store32) X(store64)               \
  X(jump) X(branch_eq) X(branch_ult) X(branch_slt) X(switch_word) X(switch_spaced)                \
  X(next) X(overflows) X(call) X(call_any) X(leave) X(leave_many)                                 \
  X(alloca) X(scope_end) X(stack_save) X(stack_restore)

// F(X, name, whether the general handler is needed, result), on x and y, or signed sx and sy. The
// signed `exact` is there for the checked operations.
#define SPECIAL_ARITHMETIC(F, X)                                                                  \
  F(X, add, false, x + y) F(X, sub, false, x - y) F(X, mul, false, x * y)                         \
  F(X, add_checked, __builtin_add_overflow(sx, sy, &exact), exact)                                \
  F(X, sub_checked, __builtin_sub_overflow(sx, sy, &exact), exact)                                \
  F(X, mul_checked, __builtin_mul_overflow(sx, sy, &exact), exact)                                \
  F(X, udiv, !y, x / y) F(X, urem, !y, x % y)                                                     \
  F(X, sdiv, sy <= 0, sx / sy) F(X, srem, sy <= 0, sx % sy)                                       \
  F(X, and, false, x & y) F(X, or, false, x | y) F(X, xor, false, x ^ y)                          \
  F(X, shl, y >= 8 * sizeof x, x << y) F(X, lshr, y >= 8 * sizeof x, x >> y)                      \
  F(X, ashr, y >= 8 * sizeof x, sx >> y)                                                          \
  F(X, shl_signed, y >= 8 * sizeof x || x >> (8 * sizeof x - 1 - y), x << y)

// F(X, name, comparison)
#define SPECIAL_BRANCHES(F, X)                                                                    \
  F(X, branch_eq, false, x == y) F(X, branch_ult, true, x < y) F(X, branch_slt, true, sx < sy)

// The forms of one handler are consecutive, in the order of `enum form`.
#define ALL_FORMS(X, name, ...)                                                                   \
  X(name##_rr32) X(name##_rr64) X(name##_rc32) X(name##_rc64) X(name##_cr32) X(name##_cr64)

#define HANDLERS(X)                                                                               \
  GENERAL_HANDLERS(X) SPECIAL_ARITHMETIC(ALL_FORMS, X) SPECIAL_BRANCHES(ALL_FORMS, X)             \
  ALL_FORMS(X, index, ) X(check_rc) X(move_r) X(move_c) X(zero_extend_r) X(sign_extend_r)                     \
  X(load8_r) X(load16_r) X(load32_r) X(load64_r)                                                  \
  X(store8_rr) X(store16_rr) X(store32_rr) X(store64_rr)                                          \
  X(store8_rc) X(store16_rc) X(store32_rc) X(store64_rc)
// clang-format on

enum { FAST_RESULTS = 8 }; // the most that a return hands over on the fast path

enum form { FORM_RR32, FORM_RR64, FORM_RC32, FORM_RC64, FORM_CR32, FORM_CR64, FORM_NONE };

enum handler {
#define X(name) HANDLER_##name,
  HANDLERS(X)
#undef X
      HANDLER_COUNT
};
_Static_assert(HANDLER_COUNT <= 256, "an instruction keeps its handler in a byte");

uint8_t handler_choose(const struct program *program, const struct instruction *at);
