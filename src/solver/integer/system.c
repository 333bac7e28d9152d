// Building linear forms, and the variables that stand for what is not linear.
#include "solver/integer/system.h"

enum { FORM_WORK = 12, MOST_EXPANDED = 16 };

void system_reset(struct system *system, uint64_t most_work) {
  simplex_reset(&system->simplex, most_work);
  system->monomials.count = system->meanings.count = 0;
  system->choices.count = system->products.count = system->pairs.count = 0;
  VECTOR_RESERVE(system->monomials, 1);
}

void system_free(struct system *system) {
  simplex_free(&system->simplex);
  VECTOR_FREE(system->monomials);
  VECTOR_FREE(system->meanings);
  VECTOR_FREE(system->choices);
  VECTOR_FREE(system->products);
  VECTOR_FREE(system->pairs);
}

void system_undo(struct system *system, struct simplex_mark mark) {
  simplex_undo(&system->simplex, mark);
  system->meanings.count = system->simplex.variables.count;
}

static const struct monomial *monomials_of(const struct system *system, const struct form *form) {
  return system->monomials.at + form->first;
}

// A form to which at most `room` monomials will be appended.
static struct form start_form(struct system *system, number constant, uint32_t room) {
  struct form form = form_constant(constant);
  form.first = (uint32_t)system->monomials.count;
  VECTOR_RESERVE(system->monomials, system->monomials.count + room);
  system->simplex.work += FORM_WORK + 2 * room;
  return form;
}

static void append(struct system *system, struct form *form, number factor, uint32_t variable) {
  if (!factor)
    return;
  const struct form *meaning = &system->meanings.at[variable];
  system->monomials.at[system->monomials.count++] = (struct monomial){factor, variable};
  form->count++;
  form->span = span_sum(form->span, span_scaled(meaning->span, factor));
  form->why |= meaning->why;
}

static struct form with_why(struct form form, uint64_t why) {
  form.why |= why;
  return form;
}

struct form form_of_variable(struct system *system, uint32_t variable) {
  struct form form = start_form(system, 0, 1);
  append(system, &form, 1, variable);
  return form;
}

struct form form_variable(struct system *system, struct span span, uint64_t why, number value) {
  if (span.low == span.high)
    return with_why(form_constant(exact(span.low, &system->simplex.has_failed)), why);
  uint32_t variable = simplex_add_variable(&system->simplex, span, why, value);
  if (variable == system->meanings.count)
    VECTOR_PUSH(system->meanings, (struct form){.span = span, .why = why});
  return form_of_variable(system, variable);
}

struct form form_sum(struct system *system, const struct form *a, number factor,
                     const struct form *b) {
  bool *failed = &system->simplex.has_failed;
  number constant = exact_sum(a->constant, factor, b->constant, failed);
  struct form sum;
  if (!b->count || (!a->count && factor == 1)) {
    sum = b->count ? *b : *a;
    sum.constant = constant;
    sum.span = SPAN_ANY;
  } else {
    sum = start_form(system, constant, a->count + b->count);
    const struct monomial *x = monomials_of(system, a), *x_end = x + a->count;
    const struct monomial *y = monomials_of(system, b), *y_end = y + b->count;
    while (x != x_end || y != y_end) {
      uint32_t variable =
          y == y_end || (x != x_end && x->variable < y->variable) ? x->variable : y->variable;
      number total = x != x_end && x->variable == variable ? x++->factor : 0;
      if (y != y_end && y->variable == variable)
        total = exact_sum(total, factor, y++->factor, failed);
      append(system, &sum, total, variable);
    }
  }
  sum.span = sum.count ? span_meet(sum.span, span_sum(a->span, span_scaled(b->span, factor)))
                       : span_only(constant);
  sum.why |= a->why | b->why;
  return sum;
}

struct form form_affine(struct system *system, number factor, const struct form *a,
                        number constant) {
  struct form start = form_constant(constant);
  return form_sum(system, &start, factor, a);
}

// Whether the monomials are the same, once each form's are divided by its number.
static bool are_proportional(const struct system *system, const struct form *a, number a_content,
                             const struct form *b, number b_content) {
  if (a->count != b->count)
    return false;
  const struct monomial *x = monomials_of(system, a), *y = monomials_of(system, b);
  for (uint32_t i = 0; i < a->count; i++) {
    if (x[i].variable != y[i].variable)
      return false;
    number crossed = saturated_product(b_content, x[i].factor);
    if (crossed != saturated_product(a_content, y[i].factor) || number_abs(crossed) == UNBOUNDED)
      return false;
  }
  return true;
}

bool forms_are_equal(const struct system *system, const struct form *a, const struct form *b) {
  return a->constant == b->constant && are_proportional(system, a, 1, b, 1);
}

// The greatest common divisor of the factors, with the sign of the first, which must exist.
static number content_of(const struct system *system, const struct form *form) {
  const struct monomial *sum = monomials_of(system, form);
  number common = number_abs(sum->factor);
  for (uint32_t i = 1; i < form->count && common != 1; i++)
    common = number_gcd(common, sum[i].factor);
  return sum->factor < 0 ? -common : common;
}

// The variable that is the form's monomials divided by their content. Forms share it, so that
// their bounds meet. Without `creates` there may be none, and the result is then UINT32_MAX.
static uint32_t variable_of(struct system *system, const struct form *form, number content,
                            bool creates) {
  if (form->count == 1)
    return monomials_of(system, form)->variable;
  system->simplex.work += system->meanings.count / 2;
  for (uint32_t i = 0; i < system->meanings.count; i++)
    if (are_proportional(system, form, content, &system->meanings.at[i], 1))
      return i;
  if (!creates)
    return UINT32_MAX;
  struct form sum = *form;
  if (content != 1) {
    sum = start_form(system, 0, form->count);
    for (const struct monomial *at = monomials_of(system, form); sum.count < form->count; at++)
      append(system, &sum, number_sign(content) * floor_quotient(at->factor, number_abs(content)),
             at->variable);
  }
  uint32_t variable = simplex_add_sum(&system->simplex, monomials_of(system, &sum), sum.count);
  if (variable)
    VECTOR_PUSH(system->meanings,
                (struct form){.span = SPAN_ANY, .first = sum.first, .count = sum.count});
  return variable;
}

// The sum wraps, so it is right even if its addends are too large.
number form_value(const struct system *system, const struct form *form) {
  const struct monomial *sum = monomials_of(system, form);
  unsigned __int128 value = (unsigned __int128)form->constant;
  for (uint32_t i = 0; i < form->count; i++)
    value += (unsigned __int128)sum[i].factor *
             (unsigned __int128)simplex_value(&system->simplex, sum[i].variable);
  return saturated((number)value);
}

struct limits form_limits(struct system *system, const struct form *form) {
  struct limits limits = {form->span, form->why, form->why};
  number content = form->count ? content_of(system, form) : 0;
  uint32_t variable = content ? variable_of(system, form, content, false) : UINT32_MAX;
  if (variable == UINT32_MAX)
    return limits;
  const struct limits *own = &system->simplex.variables.at[variable].limits;
  struct span span = span_sum(span_scaled(own->span, content), span_only(form->constant));
  if (span.low > limits.span.low)
    limits.why_low |= content > 0 ? own->why_low : own->why_high;
  if (span.high < limits.span.high)
    limits.why_high |= content > 0 ? own->why_high : own->why_low;
  limits.span = span_meet(limits.span, span);
  return limits;
}

void system_bound(struct system *system, const struct form *form, struct span span, reasons why) {
  struct span both = span_meet(span, form->span);
  if (both.low > both.high) {
    simplex_contradict(&system->simplex, why | form->why);
  } else if (form->count) {
    number content = content_of(system, form);
    simplex_bound(&system->simplex, variable_of(system, form, content, true),
                  span_solved(span, content, form->constant), why | form->why);
  }
}

void system_require(struct system *system, struct form *form, struct span span, uint64_t why) {
  if (span_within(form->span, span))
    return;
  system_bound(system, form, span, why);
  if (system->simplex.is_contradictory)
    return;
  form->span = span_meet(form->span, span);
  form->why |= why;
  if (form->count == 1) {
    const struct monomial *only = monomials_of(system, form);
    struct form *meaning = &system->meanings.at[only->variable];
    meaning->span = span_meet(meaning->span, span_solved(span, only->factor, form->constant));
    meaning->why |= form->why;
  }
}

static const struct pair *find_pair(const struct system *system, enum pair_kind kind,
                                    const struct form *a, const struct form *b) {
  VECTOR_EACH (known, system->pairs)
    if (known->kind == kind && forms_are_equal(system, &known->a, a) &&
        forms_are_equal(system, &known->b, b))
      return known;
  return NULL;
}

void form_refresh(const struct system *system, struct form *form) {
  if (form->count != 1)
    return;
  const struct monomial *only = monomials_of(system, form);
  const struct form *meaning = &system->meanings.at[only->variable];
  form->span = span_meet(
      form->span, span_sum(span_scaled(meaning->span, only->factor), span_only(form->constant)));
  form->why |= meaning->why;
}

static bool can_reach(struct system *system, struct form *form, struct span span) {
  struct simplex *simplex = &system->simplex;
  if (simplex->is_contradictory)
    return true;
  struct simplex_mark mark = simplex_mark(simplex);
  system_bound(system, form, span, 0);
  bool is_reached = simplex_solve(simplex) || simplex->has_failed;
  system_undo(system, mark);
  form->why |= is_reached ? 0 : (uint64_t)simplex->conflict;
  return is_reached;
}

void form_probe(struct system *system, struct form *form, struct span span) {
  if (form->count < 2 || !simplex_solve(&system->simplex) ||
      !span_has(span, form_value(system, form)))
    return;
  if (form->span.low < span.low && !can_reach(system, form, span_at_most(span.low - 1)))
    system_require(system, form, span_at_least(span.low), 0);
  if (form->span.high > span.high && !can_reach(system, form, span_at_least(span.high + 1)))
    system_require(system, form, span_at_most(span.high), 0);
}

static struct form new_quotient(struct system *system, const struct form *dividend,
                                number divisor) {
  struct span span = span_floor(dividend->span, divisor);
  if (span.low == span.high)
    return form_variable(system, span, dividend->why, 0);
  struct form constant = form_constant(divisor);
  const struct pair *known = find_pair(system, PAIR_QUOTIENT, dividend, &constant);
  if (known)
    return with_why(known->result, dividend->why);
  struct form result = form_variable(system, span, dividend->why,
                                     floor_quotient(form_value(system, dividend), divisor));
  struct form rest = form_sum(system, dividend, -divisor, &result);
  system_bound(system, &rest, (struct span){0, divisor - 1}, 0);
  VECTOR_PUSH(system->pairs, (struct pair){result, *dividend, constant, PAIR_QUOTIENT});
  return result;
}

// Multiples of the divisor are taken out first, so that dividends which differ only by those share
// a variable.
struct form form_quotient(struct system *system, const struct form *dividend, number divisor) {
  struct span span = span_floor(dividend->span, divisor);
  if (span.low == span.high)
    return form_variable(system, span, dividend->why, 0);
  struct form whole =
      start_form(system, floor_quotient(dividend->constant, divisor), dividend->count);
  const struct monomial *sum = monomials_of(system, dividend);
  for (uint32_t i = 0; i < dividend->count; i++) {
    number factor = floor_quotient(sum[i].factor, divisor);
    append(system, &whole, factor * divisor == sum[i].factor ? factor : 0, sum[i].variable);
  }
  struct form rest = form_sum(system, dividend, -divisor, &whole);
  rest = new_quotient(system, &rest, divisor);
  struct form result = form_sum(system, &whole, 1, &rest);
  result.span = span_meet(result.span, span);
  return result;
}

struct form form_remainder(struct system *system, const struct form *dividend, number divisor) {
  struct form quotient = form_quotient(system, dividend, divisor);
  struct form rest = form_sum(system, dividend, -divisor, &quotient);
  rest.span = span_meet(rest.span, (struct span){0, divisor - 1});
  return rest;
}

// The form's span when the test has this outcome. It is narrower if the two are proportional.
static struct span span_if(const struct system *system, const struct form *form,
                           const struct test *test, bool holds) {
  if (!form->count || form->count != test->form.count || (test->is_equality && !holds))
    return form->span;
  number content = content_of(system, form), test_content = content_of(system, &test->form);
  if (!are_proportional(system, form, content, &test->form, test_content))
    return form->span;
  struct span tested =
      span_solved(holds ? test_span(test) : span_at_least(1), test_content, test->form.constant);
  return span_meet(form->span, span_sum(span_scaled(tested, content), span_only(form->constant)));
}

// For a minimum, a maximum or an absolute value, the result is on one side of an arm whichever is
// chosen. Saying so spares the search a split.
static void bound_by_arm(struct system *system, const struct choice *choice, bool holds) {
  const struct form *arm = holds ? &choice->then : &choice->otherwise;
  struct form gap = form_sum(system, holds ? &choice->otherwise : &choice->then, -1, arm);
  struct span span = span_join(span_if(system, &gap, &choice->test, !holds), span_only(0));
  if (!arm->count || (span.low && span.high))
    return;
  gap = form_sum(system, &choice->result, -1, arm);
  system_require(system, &gap, span, 0);
}

static struct form new_choice(struct system *system, const struct test *test,
                              const struct form *then, const struct form *otherwise) {
  uint64_t why = test->form.why | then->why | otherwise->why;
  system->simplex.work += system->choices.count;
  VECTOR_EACH (known, system->choices)
    if (known->test.is_equality == test->is_equality &&
        forms_are_equal(system, &known->test.form, &test->form) &&
        forms_are_equal(system, &known->then, then) &&
        forms_are_equal(system, &known->otherwise, otherwise))
      return with_why(known->result, why);
  struct span span =
      span_join(span_if(system, then, test, true), span_if(system, otherwise, test, false));
  bool holds = span_has(test_span(test), form_value(system, &test->form));
  struct form result =
      form_variable(system, span, why, form_value(system, holds ? then : otherwise));
  struct choice choice = {*test, result, *then, *otherwise};
  VECTOR_PUSH(system->choices, choice);
  if (then->count || otherwise->count) {
    bound_by_arm(system, &choice, true);
    bound_by_arm(system, &choice, false);
  }
  return result;
}

struct form form_choice(struct system *system, const struct test *test, const struct form *then,
                        const struct form *otherwise) {
  struct span tested = test->form.span, passing = span_meet(tested, test_span(test));
  if (passing.low > passing.high || span_within(tested, passing))
    return with_why(passing.low > passing.high ? *otherwise : *then, test->form.why);
  struct form gap = form_sum(system, then, -1, otherwise);
  if (gap.count)
    return new_choice(system, test, then, otherwise);
  struct form one = form_constant(1), zero = form_constant(0);
  // A test of a form with two values is itself linear.
  struct form flag = tested.high - tested.low != 1 ? new_choice(system, test, &one, &zero)
                     : passing.low == tested.low ? form_affine(system, -1, &test->form, tested.high)
                                                 : form_affine(system, 1, &test->form, -tested.low);
  return with_why(form_sum(system, otherwise, gap.constant, &flag), gap.why);
}

struct form form_flag(struct system *system, const struct test *test) {
  struct form one = form_constant(1), zero = form_constant(0);
  return form_choice(system, test, &one, &zero);
}

static struct form product_variable(struct system *system, const struct form *a,
                                    const struct form *b) {
  uint64_t why = a->why | b->why;
  const struct pair *known = find_pair(system, PAIR_PRODUCT, a, b);
  if (known || (known = find_pair(system, PAIR_PRODUCT, b, a)))
    return with_why(known->result, why);
  struct span span = span_product(a->span, b->span);
  if (forms_are_equal(system, a, b))
    span.low = number_max(span.low, 0);
  number value = saturated_product(form_value(system, a), form_value(system, b));
  struct form result = form_variable(system, span, why, number_abs(value) < UNBOUNDED ? value : 0);
  VECTOR_PUSH(system->pairs, (struct pair){result, *a, *b, PAIR_PRODUCT});
  return result;
}

struct form form_product(struct system *system, const struct form *a, const struct form *b) {
  uint64_t why = a->why | b->why;
  if (a->span.low == a->span.high)
    return with_why(form_affine(system, a->span.low, b, 0), why);
  if (b->span.low == b->span.high)
    return with_why(form_affine(system, b->span.low, a, 0), why);
  size_t pairs = system->pairs.count;
  struct form result = product_variable(system, a, b);
  if (system->pairs.count > pairs)
    VECTOR_PUSH(system->products, (struct product){result, {*a, *b}});
  return result;
}

void system_expand(struct system *system, const struct product *product) {
  const struct form *a = &product->factors[0], *b = &product->factors[1];
  if (a->count * b->count > MOST_EXPANDED ||
      system->simplex.column_count + a->count * b->count > MOST_COLUMNS)
    return;
  struct form gap = form_sum(system, &product->result, -a->constant, b);
  for (uint32_t i = 0; i < a->count; i++) {
    struct monomial x = monomials_of(system, a)[i];
    struct form left = form_of_variable(system, x.variable);
    struct form row = form_affine(system, b->constant, &left, 0);
    for (uint32_t j = 0; j < b->count; j++) {
      struct monomial y = monomials_of(system, b)[j];
      struct form right = form_of_variable(system, y.variable);
      right = product_variable(system, &left, &right);
      row = form_sum(system, &row, y.factor, &right);
    }
    gap = form_sum(system, &gap, -x.factor, &row);
  }
  system_require(system, &gap, span_only(0), 0);
}

// A dividend below 2^k times the divisor has a quotient of k bits, as each digit of a long division
// does. That is linear, and spares the search a carry wherever the quotient is cut to a type.
static void narrow_quotient(struct system *system, struct form *quotient,
                            const struct form *dividend, const struct form *divisor) {
  for (unsigned bits = 8; bits <= 32 && quotient->span.high >> bits; bits *= 2) {
    number limit = (number)1 << bits;
    if (!number_is_word(divisor->span.high) || dividend->span.high >> bits >= divisor->span.high)
      continue;
    struct form excess = form_sum(system, dividend, -limit, divisor);
    if (!can_reach(system, &excess, span_at_least(0)))
      system_require(system, quotient, span_at_most(limit - 1), excess.why);
  }
}

struct form form_division(struct system *system, const struct form *dividend,
                          const struct form *divisor, bool wants_rest) {
  uint64_t why = dividend->why | divisor->why;
  const struct pair *known = find_pair(system, PAIR_QUOTIENT, dividend, divisor);
  struct span span = {floor_quotient(dividend->span.low, number_max(divisor->span.high, 1)),
                      floor_quotient(dividend->span.high, number_max(divisor->span.low, 1))};
  struct form quotient =
      known ? with_why(known->result, why)
            : form_variable(system, span, why,
                            floor_quotient(form_value(system, dividend),
                                           number_max(form_value(system, divisor), 1)));
  if (!known)
    narrow_quotient(system, &quotient, dividend, divisor);
  VECTOR_PUSH(system->pairs, (struct pair){quotient, *dividend, *divisor, PAIR_QUOTIENT});
  struct form multiple = form_product(system, &quotient, divisor);
  system_require(system, &multiple, (struct span){0, dividend->span.high}, why);
  struct form rest = form_sum(system, dividend, -1, &multiple);
  system_require(system, &rest, (struct span){0, divisor->span.high - 1}, why);
  struct form room = form_sum(system, divisor, -1, &rest);
  system_require(system, &room, span_at_least(1), why);
  return wants_rest ? rest : quotient;
}

struct form form_common_bits(struct system *system, const struct form *a, const struct form *b) {
  uint64_t why = a->why | b->why;
  const struct pair *known = find_pair(system, PAIR_COMMON_BITS, a, b);
  if (known)
    return with_why(known->result, why);
  struct form both = form_variable(system, (struct span){0, number_min(a->span.high, b->span.high)},
                                   why, form_value(system, a) & form_value(system, b));
  VECTOR_PUSH(system->pairs, (struct pair){both, *a, *b, PAIR_COMMON_BITS});
  struct form only_a = form_sum(system, a, -1, &both), only_b = form_sum(system, b, -1, &both);
  struct form either = form_sum(system, &only_a, 1, b);
  system_require(system, &only_a, span_at_least(0), why);
  system_require(system, &only_b, span_at_least(0), why);
  system_require(system, &either, span_at_most(all_bits_of(a, b)), why);
  return both;
}
