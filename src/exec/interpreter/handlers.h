// The interpreter's handlers. A general one takes any width and any operands. The commonest have
// special forms, which know the width and where each operand is (r for a register, c for a
// constant), and leave anything but plain integers to the general one.
#pragma once
#include "ir/meaning.h"
#include "ir/program.h"

// clang-format off
#define GENERAL_FORM(X, name, ...) X(name)
#define GENERAL_HANDLERS(X)                                                                       \
  X(slow) X(cover) X(watch) X(enter) X(count) X(halt) X(move) X(freeze)                           \
  ARITHMETIC(GENERAL_FORM, X) COMPARISONS(GENERAL_FORM, X)                                        \
  X(popcount) X(leading_zeros) X(trailing_zeros) X(resize) X(sign_extend) X(term_word)            \
  X(select) X(index) X(narrow) X(check) X(ordered_pair)                                           \
  X(load8) X(load16) X(load32) X(load64) X(store8) X(store16) X(store32) X(store64)               \
  X(jump) X(branch_eq) X(branch_ult) X(branch_slt) X(switch_word) X(switch_spaced)                \
  X(next) X(call) X(call_any) X(builtin) X(leave) X(leave_many)                                   \
  X(alloca) X(scope_end) X(stack_save) X(stack_restore)

// The forms of one handler are consecutive, in the order of `enum form`.
#define ALL_FORMS(X, name, ...)                                                                   \
  X(name##_rr32) X(name##_rr64) X(name##_rc32) X(name##_rc64) X(name##_cr32) X(name##_cr64)
#define ALL_BRANCH_FORMS(X, name, ...) ALL_FORMS(X, branch_##name, )

#define HANDLERS(X)                                                                               \
  GENERAL_HANDLERS(X) ARITHMETIC(ALL_FORMS, X) BRANCHED_COMPARISONS(ALL_BRANCH_FORMS, X)          \
  ALL_FORMS(X, index, ) X(check_rc) X(move_r) X(move_c) X(zero_extend_r) X(sign_extend_r)         \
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

struct exec;

enum handler handler_general(struct exec *exec, const struct instruction *at);
// The general one, or a special form of it.
uint8_t handler_choose(struct exec *exec, const struct instruction *at);
