// Floating point in any mode, and the digits that printf shows.
#include "exec/builtins/builtin.h"
#include "exec/checks/use.h"
#include "exec/values.h"
#include "term/decimal/size.h"
#include "term/float.h"

#include <float.h>
#include <math.h>

// These take a packed struct float_operation, a mode, and two operands.
enum { OPERATION, MODE, LEFT, RIGHT };

static struct float_operation in_mode(uint64_t packed, uint64_t mode) {
  struct float_operation how = float_operation_unpack((uint32_t)packed);
  how.mode = mode % FLOAT_MODES;
  return how;
}

static term_t operation_term_of(struct exec *exec, enum term_op kind) {
  struct float_operation how =
      in_mode(exec_argument(exec, OPERATION).bits, concrete_argument(exec, MODE));
  return term_float(exec->terms, kind, how,
                    value_term(exec->terms, exec_argument(exec, LEFT), how.from),
                    value_term(exec->terms, exec_argument(exec, RIGHT), how.from));
}

// As with a plain operation, unset bits and poison are passed on and not reported.
static bool builtin_float_result(struct exec *exec) {
  struct terms *terms = exec->terms;
  term_t term = operation_term_of(exec, TERM_FLOAT_ROUNDED), unset = TERM_NONE;
  struct value a = exec_argument(exec, LEFT), b = exec_argument(exec, RIGHT);
  unsigned from = argument_width(exec, LEFT), to = term_width(terms, term);
  if (value_has_unset(a) || value_has_unset(b)) {
    term_t either =
        term_or(terms, value_unset_bits(terms, a, from), value_unset_bits(terms, b, from));
    unset = term_resize(terms, term_is_not(terms, either, 0), to, true);
  }
  struct value result = value_from(terms, term, unset, ORIGIN_NONE);
  return give(exec, add_poison(exec, add_poison(exec, result, to, a), to, b));
}

static bool concrete_float_result(struct exec *exec, const struct value *arguments,
                                  struct value *result) {
  (void)exec;
  struct float_operation how = in_mode(arguments[OPERATION].bits, arguments[MODE].bits);
  if (how.to > 64)
    return false;
  *result = value_word(term_float_word(how.mode ? TERM_FLOAT_ROUNDED : how.op,
                                       how.mode ? float_operation_pack(how) : how.from, how.to,
                                       arguments[LEFT].bits, arguments[RIGHT].bits));
  return true;
}

static bool builtin_float_exceptions(struct exec *exec) {
  return give_term(exec, operation_term_of(exec, TERM_FLOAT_EXCEPTIONS));
}

static bool concrete_float_exceptions(struct exec *exec, const struct value *arguments,
                                      struct value *result) {
  (void)exec;
  struct float_operation how = in_mode(arguments[OPERATION].bits, arguments[MODE].bits);
  *result = value_word(term_float_word(TERM_FLOAT_EXCEPTIONS, float_operation_pack(how),
                                       FLOAT_EXCEPTIONS_WIDTH, arguments[LEFT].bits,
                                       arguments[RIGHT].bits));
  return true;
}

static bool builtin_float_digits(struct exec *exec) {
  term_t mantissa = argument_term(exec, 0, "is printed");
  return give_term(exec, term_binary(exec->terms, TERM_FLOAT_DIGITS, mantissa,
                                     argument_term(exec, 1, "is printed")));
}

static bool concrete_float_digits(struct exec *exec, const struct value *arguments,
                                  struct value *result) {
  (void)exec;
  *result =
      value_word(term_float_word(TERM_FLOAT_DIGITS, 64, 64, arguments[0].bits, arguments[1].bits));
  return true;
}

static bool builtin_float_decade_limit(struct exec *exec) {
  term_t term = value_term(exec->terms, exec_argument(exec, 0), argument_width(exec, 0));
  long double limit = fminl(fmaxl(float_size_limit(exec->terms, term), 1), LDBL_MAX);
  return give(exec, value_word((uint64_t)(log10l(limit) + 0.001L)));
}

const struct builtin float_builtins[] = {
    CONCRETE_BUILTIN(float_result, .traits = BUILTIN_PURE, .activity = ACTIVITY_FLOAT),
    CONCRETE_BUILTIN(float_exceptions, .traits = BUILTIN_PURE, .activity = ACTIVITY_FLOAT),
    CONCRETE_BUILTIN(float_digits, .traits = BUILTIN_PURE, .activity = ACTIVITY_FLOAT),
    BUILTIN(float_decade_limit, .activity = ACTIVITY_FLOAT),
    {0},
};
