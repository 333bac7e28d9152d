#include "exec/checks/arithmetic.h"

#include "base/text.h"
#include "exec/branch.h"
#include "exec/checks/checks.h"
#include "exec/checks/fault.h"
#include "exec/checks/pointers.h"
#include "exec/checks/use.h"
#include "exec/tracing/waypoints.h"

#include <inttypes.h>

enum finding_kind arithmetic_fault_kind(const struct instruction *instruction) {
  return instruction->op == OP_INDEX ? FINDING_POINTER_OVERFLOW
         : instruction->op >= OP_SHL ? FINDING_INVALID_SHIFT
                                     : FINDING_SIGNED_OVERFLOW;
}

const char *arithmetic_name(const struct instruction *instruction) {
  switch (instruction->op) {
  case OP_ADD: return "addition";
  case OP_SUB: return "subtraction";
  case OP_MUL: return "multiplication";
  case OP_UDIV:
  case OP_SDIV: return "division";
  case OP_UREM:
  case OP_SREM: return "remainder";
  case OP_INDEX: return "offset";
  default: return "shift";
  }
}

static int64_t signed_value(struct exec *exec, struct fault *fault, term_t term) {
  return word_signed(fault_value(exec, fault, term), exec->at->width);
}

static bool report_overflow(struct exec *exec, struct fault *fault, term_t a, term_t b) {
  const struct instruction *at = exec->at;
  if (at->width > 64)
    return fault_report(exec, fault, "a signed %s overflows %u bits", arithmetic_name(at),
                        at->width);
  int64_t left = signed_value(exec, fault, a), right = signed_value(exec, fault, b);
  return fault_report(exec, fault, "%" PRId64 " %c %" PRId64 " overflows a signed %u-bit integer",
                      left, "+-*//%%"[at->op - OP_ADD], right, at -> width);
}

static bool report_shift(struct exec *exec, struct fault *fault, term_t count) {
  unsigned width = exec->at->width, shifted = exec->at->extra ? exec->at->extra : width;
  fault_prefer(exec, fault, term_with(exec->terms, TERM_EQ, count, width));
  if (width > 64)
    return fault_report(exec, fault, "%s %u-bit value is shifted by its width, or more",
                        text_article(shifted), shifted);
  return fault_report(exec, fault, "%s %u-bit value is shifted by %" PRId64, text_article(shifted),
                      shifted, signed_value(exec, fault, count));
}

static bool check_division(struct exec *exec, struct value dividend, struct value divisor) {
  struct terms *terms = exec->terms;
  const struct instruction *at = exec->at;
  term_t b = value_term(terms, use_value(exec, divisor, "is a divisor"), at->width);
  term_t by_zero = term_with(terms, TERM_EQ, b, 0);
  if (!drop_after_unset(exec, divisor, by_zero) ||
      !fault_if(exec, FINDING_DIVISION_BY_ZERO, by_zero,
                at->op <= OP_SDIV ? "division by zero" : "remainder of a division by zero"))
    return false;
  term_t by_minus_one = term_binary(terms, TERM_EQ, b, term_ones(terms, at->width));
  if (at->op == OP_UDIV || at->op == OP_UREM || at->flags & FLAG_WRAPS ||
      by_minus_one == TERM_FALSE)
    return true;
  term_t a = value_term(terms, dividend, at->width);
  term_t least = term_with(terms, TERM_SHL, term_constant(terms, at->width, 1), at->width - 1);
  term_t overflows = term_and(terms, by_minus_one, term_binary(terms, TERM_EQ, a, least));
  // x86 traps, so there is no value to go on with; only a wider division is done in software.
  struct fault fault = {.kind = FINDING_SIGNED_OVERFLOW,
                        .ends_path = at->width <= exec->pointer_width};
  return !fault_find(exec, &fault, overflows) || report_overflow(exec, &fault, a, b);
}

term_t shift_overflows(struct exec *exec, struct value left, struct value right) {
  struct terms *terms = exec->terms;
  unsigned width = exec->at->width;
  term_t count = value_term(terms, right, width);
  term_t kept = term_binary(terms, TERM_SUB, term_constant(terms, width, width - 1), count);
  term_t lost = term_binary(terms, TERM_LSHR, value_term(terms, left, width), kept);
  term_t wrong =
      term_and(terms, term_with(terms, TERM_ULT, count, width), term_is_not(terms, lost, 0));
  return if_set(exec, if_set(exec, wrong, left), right);
}

static bool check_signed_shift(struct exec *exec, struct value left, struct value right) {
  unsigned width = exec->at->width;
  struct fault fault = {.kind = FINDING_SIGNED_OVERFLOW};
  term_t wrong = shift_overflows(exec, left, right);
  if (wrong == TERM_FALSE)
    return true;
  if (!exec->hooks.wanted(exec->hooks.context, fault.kind, user_location(exec))) {
    exec->at->flags &= ~FLAG_SIGNED;
    coverage_renew_handler(exec, exec->at);
  }
  if (!fault_find(exec, &fault, wrong))
    return true;
  if (width > 64)
    return fault_report(exec, &fault, "a signed shift overflows %u bits", width);
  int64_t value = signed_value(exec, &fault, value_term(exec->terms, left, width));
  int64_t count = signed_value(exec, &fault, value_term(exec->terms, right, width));
  return value < 0
             ? fault_report(exec, &fault, "the negative value %" PRId64 " is shifted left", value)
             : fault_report(exec, &fault,
                            "%" PRId64 " << %" PRId64 " overflows a signed %u-bit integer", value,
                            count, width);
}

bool check_arithmetic(struct exec *exec, struct value left, struct value right, term_t *poison) {
  struct terms *terms = exec->terms;
  const struct instruction *at = exec->at;
  if (at->op >= OP_UDIV && at->op <= OP_SREM)
    return check_division(exec, left, right);
  if (at->op == OP_INDEX) {
    term_t wraps = pointer_wraps(exec, left, right);
    *poison = wraps != TERM_FALSE && may_hold(exec, wraps, EFFORT_QUICK) ? wraps : TERM_FALSE;
    return true;
  }
  if (at->flags & FLAG_POINTER)
    return check_pair(exec, left, right);
  if (at->op == OP_SHL && at->flags & FLAG_SIGNED && !check_signed_shift(exec, left, right))
    return false;
  term_t a = value_term(terms, left, at->width), b = value_term(terms, right, at->width);
  bool shifts = at->op >= OP_SHL;
  term_t wrong =
      shifts
          ? term_not(terms, term_with(terms, TERM_ULT, b, at->width))
          : if_set(exec, term_binary(terms, TERM_SADD_OVERFLOWS + (at->op - OP_ADD), a, b), left);
  wrong = if_set(exec, wrong, right);
  if (wrong == TERM_FALSE)
    return true;
  struct fault fault = {.kind = arithmetic_fault_kind(at),
                        .ends_path =
                            shifts && exec->options.shifts_end_paths && !(at->flags & FLAG_POISON)};
  // A signed shift has its other check to make.
  if (!fault.ends_path && !(at->op == OP_SHL && at->flags & FLAG_SIGNED) &&
      !check_is_wanted(exec, fault.kind))
    return true;
  if (at->flags & FLAG_POISON) {
    *poison = may_hold(exec, wrong, EFFORT_QUICK) ? wrong : TERM_FALSE;
    return true;
  }
  if (!fault_find(exec, &fault, wrong))
    return true;
  return shifts ? report_shift(exec, &fault, b) : report_overflow(exec, &fault, a, b);
}
