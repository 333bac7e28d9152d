// Branch and bound. The simplex solves what is linear. When its solution has a fraction, or breaks
// a choice or a product, the search either adds a lemma that the bounds in force imply, or splits
// the problem on the sign of a form. A side that fails for reasons other than its split ends both.
#include "solver/integer/system.h"

enum { MOST_DEPTH = 512, LEVEL_REASONS = 64, NARROW = 2 };

enum step { STEP_NONE, STEP_LEMMA, STEP_SPLIT };

// The form is at most 0, or at least 1.
struct split {
  struct form form;
  bool tries_low_first;
};

struct search {
  struct system *system;
  struct split split;
  enum split_style style;
  unsigned depth;
  enum step refusal; // what is left to do when a form is not kept within a span
  reasons why;       // of the lemma that is being made
};

static enum step split_at(struct search *search, const struct form *form, number most) {
  struct form moved = form_affine(search->system, 1, form, -most);
  search->split = (struct split){moved, form_value(search->system, &moved) <= 0};
  return STEP_SPLIT;
}

// Whether the bounds keep the form within a span that its value is in. If not, it sets up a split.
// While the solution has fractions, values are only near, and so may suggest what is no progress.
static bool is_kept_within(struct search *search, const struct form *form, struct span span) {
  struct limits limits = form_limits(search->system, form);
  if (!span_within(limits.span, span)) {
    search->refusal =
        limits.span.low > span.high || limits.span.high < span.low
            ? STEP_NONE
            : split_at(search, form, limits.span.high > span.high ? span.high : span.low - 1);
    return false;
  }
  search->why |=
      (span.low > -UNBOUNDED ? limits.why_low : 0) | (span.high < UNBOUNDED ? limits.why_high : 0);
  return true;
}

static struct span span_of_sign(number value) {
  return value > 0 ? span_at_least(1) : value < 0 ? span_at_most(-1) : span_only(0);
}

static enum step add_lemma(struct search *search, const struct form *form, struct span span) {
  const struct simplex *simplex = &search->system->simplex;
  size_t bounds = simplex->trail.count;
  system_bound(search->system, form, span, search->why);
  bool is_new = simplex->trail.count > bounds || simplex->is_contradictory || simplex->has_failed;
  return is_new ? STEP_LEMMA : STEP_NONE;
}

static number size_of(const struct system *system, uint32_t variable) {
  struct span span = system->simplex.variables.at[variable].limits.span;
  return span.high - span.low;
}

// The row of the narrowest variable whose value is a fraction.
static const struct row *fractional_row(const struct system *system) {
  const struct simplex *simplex = &system->simplex;
  const struct row *best = NULL;
  for (uint32_t i = 0; i < simplex->row_count; i++) {
    const struct row *row = simplex->rows[i];
    if (row->denominator == 1 || system->meanings.at[row->basic].count ||
        simplex_value(simplex, row->basic) * row->denominator == row->numerator)
      continue;
    if (!best || size_of(system, row->basic) < size_of(system, best->basic))
      best = row;
  }
  return best;
}

static enum step mend_fraction(struct search *search, const struct row *row) {
  struct system *system = search->system;
  const struct simplex *simplex = &system->simplex;
  struct form form = form_of_variable(system, row->basic);
  bool is_plain = size_of(system, row->basic) <= NARROW || search->style == SPLIT_VARIABLES ||
                  (search->style == SPLIT_MIXED && search->depth % 4 != 3);
  for (uint32_t c = 0; c < simplex->column_count && !is_plain; c++) {
    const struct variable *variable = &simplex->variables.at[simplex->columns[c]];
    number whole = floor_quotient(row->factors[c] + row->denominator / 2, row->denominator);
    if (!whole || variable->limits.span.low == variable->limits.span.high)
      continue;
    struct form column = form_of_variable(system, simplex->columns[c]);
    form = form_sum(system, &form, -whole, &column);
  }
  split_at(search, &form, form_value(system, &form));
  number fraction = row->numerator - simplex_value(simplex, row->basic) * row->denominator;
  search->split.tries_low_first = 2 * fraction <= row->denominator;
  return STEP_SPLIT;
}

static enum step mend_choice(struct search *search, const struct choice *choice) {
  struct system *system = search->system;
  search->why = 0;
  number tested = form_value(system, &choice->test.form);
  bool holds = span_has(test_span(&choice->test), tested);
  const struct form *arm = holds ? &choice->then : &choice->otherwise;
  if (form_value(system, arm) == form_value(system, &choice->result))
    return STEP_NONE;
  if (!is_kept_within(search, &choice->test.form,
                      holds ? test_span(&choice->test) : span_of_sign(tested)))
    return search->refusal;
  struct form gap = form_sum(system, &choice->result, -1, arm);
  return add_lemma(search, &gap, span_only(0));
}

// (x - a) * (y - b), which is linear in x, y and their product.
static struct form shifted_product(struct system *system, const struct product *product, number a,
                                   number b) {
  struct form shifted = form_affine(system, 1, &product->factors[0], -a);
  struct form form = form_sum(system, &product->result, -b, &shifted);
  return form_sum(system, &form, -a, &product->factors[1]);
}

// A product is linear once a factor is fixed. Otherwise it has the sign that its factors give it,
// and is at least as large as either.
static enum step mend_sign(struct search *search, const struct product *product) {
  struct system *system = search->system;
  const struct form *factors = product->factors;
  number values[2] = {form_value(system, &factors[0]), form_value(system, &factors[1])};
  number result = form_value(system, &product->result);
  search->why = 0;
  if (saturated_product(values[0], values[1]) == result)
    return STEP_NONE;
  for (unsigned i = 0; i < 2; i++)
    if (is_kept_within(search, &factors[i], span_only(values[i]))) {
      struct form gap = form_sum(system, &product->result, -values[i], &factors[!i]);
      search->why |= factors[i].why;
      return add_lemma(search, &gap, span_only(0));
    }
  int signs[2] = {number_sign(values[0]), number_sign(values[1])}, sign = signs[0] * signs[1];
  if (sign && sign * result >= number_abs(values[0]) + number_abs(values[1]) - 1)
    return STEP_NONE;
  for (unsigned i = 0; i < 2; i++)
    if ((sign || !signs[i]) && !is_kept_within(search, &factors[i], span_of_sign(values[i])))
      return search->refusal;
  struct form shifted = shifted_product(system, product, signs[0], signs[1]);
  return add_lemma(search, &shifted, sign > 0 ? span_at_least(0) : span_at_most(0));
}

// x * y - x * z is the product x * (y - z), and x * x - y * y is (x + y) * (x - y). Their signs
// order the products, which is what a guard such as y <= limit / x relies on.
static enum step mend_order(struct search *search, const struct product *a,
                            const struct product *b) {
  struct system *system = search->system;
  bool are_squares = forms_are_equal(system, &a->factors[0], &a->factors[1]) &&
                     forms_are_equal(system, &b->factors[0], &b->factors[1]);
  for (unsigned i = 0; i < 2; i++)
    for (unsigned j = 0; j < 2; j++) {
      if (!are_squares && !forms_are_equal(system, &a->factors[i], &b->factors[j]))
        continue;
      struct product gap = {
          form_sum(system, &a->result, -1, &b->result),
          {are_squares ? form_sum(system, &a->factors[i], 1, &b->factors[j]) : a->factors[i],
           form_sum(system, &a->factors[!i], -1, &b->factors[!j])}};
      return mend_sign(search, &gap);
    }
  return STEP_NONE;
}

// If x >= u >= 0 and y >= v >= 0, then x * y - u * v is (x - u) * y + u * (y - v). So it is not
// negative, and is at least y if x > u. That keeps a share such as a * part / whole below a.
static enum step mend_growth(struct search *search, const struct product *large,
                             const struct product *small, bool swaps) {
  struct system *system = search->system;
  const struct form *x = &large->factors[0], *y = &large->factors[1];
  const struct form *u = &small->factors[swaps], *v = &small->factors[!swaps];
  number x_gain = form_value(system, x) - form_value(system, u);
  number y_gain = form_value(system, y) - form_value(system, v);
  if (u->span.low < 0 || v->span.low < 0 || x_gain < 0 || y_gain < 0)
    return STEP_NONE;
  struct form gap = form_sum(system, &large->result, -1, &small->result);
  if (x_gain || y_gain)
    gap = form_sum(system, &gap, -1, x_gain ? y : x);
  if (form_value(system, &gap) >= 0)
    return STEP_NONE;
  struct form gains[2] = {form_sum(system, x, -1, u), form_sum(system, y, -1, v)};
  search->why = u->why | v->why;
  if (!is_kept_within(search, &gains[0], span_at_least(x_gain > 0)) ||
      !is_kept_within(search, &gains[1], span_at_least(!x_gain && y_gain)))
    return search->refusal;
  return add_lemma(search, &gap, span_at_least(0));
}

// McCormick's envelope, at each corner of the factors' bounds.
static enum step mend_envelope(struct search *search, const struct product *product) {
  struct system *system = search->system;
  const struct form *factors = product->factors;
  number x = form_value(system, &factors[0]), y = form_value(system, &factors[1]);
  number excess = form_value(system, &product->result) - saturated_product(x, y);
  if (!excess)
    return STEP_NONE;
  struct limits a = form_limits(system, &factors[0]), b = form_limits(system, &factors[1]);
  for (unsigned a_is_high = 0; a_is_high < 2; a_is_high++) {
    bool b_is_high = (excess > 0) != a_is_high;
    number corner_x = a_is_high ? a.span.high : a.span.low;
    number corner_y = b_is_high ? b.span.high : b.span.low;
    if (number_abs(saturated_product(x - corner_x, y - corner_y)) >= number_abs(excess) ||
        !number_is_word(saturated_product(corner_x, corner_y) / 4))
      continue;
    struct form shifted = shifted_product(system, product, corner_x, corner_y);
    search->why = (a_is_high ? a.why_high : a.why_low) | (b_is_high ? b.why_high : b.why_low);
    if (add_lemma(search, &shifted, excess > 0 ? span_at_most(0) : span_at_least(0)))
      return STEP_LEMMA;
  }
  return STEP_NONE;
}

// The last resort, which ends when a factor is fixed.
static enum step halve_factor(struct search *search, const struct product *product) {
  struct system *system = search->system;
  const struct form *factors = product->factors;
  if (saturated_product(form_value(system, &factors[0]), form_value(system, &factors[1])) ==
      form_value(system, &product->result))
    return STEP_NONE;
  struct limits a = form_limits(system, &factors[0]), b = form_limits(system, &factors[1]);
  bool halves_b = b.span.high - b.span.low < a.span.high - a.span.low;
  struct span span = halves_b ? b.span : a.span;
  return split_at(search, &factors[halves_b], floor_quotient(span.low + span.high, 2));
}

// Flags and carries come first, and wide fractions only after the lemmas that may make them moot.
// Later definitions are nearer the top of the question, so they are mended before earlier ones.
static enum step mend(struct search *search) {
  struct system *system = search->system;
  const struct product *products = system->products.at;
  size_t count = system->products.count;
  system->simplex.work += 8 * (system->choices.count + 4 * count * count);
  const struct row *row = fractional_row(system);
  enum step step =
      row && size_of(system, row->basic) <= NARROW ? mend_fraction(search, row) : STEP_NONE;
  for (size_t i = system->choices.count; !step && i--;)
    step = mend_choice(search, &system->choices.at[i]);
  for (size_t i = count; !step && i--;)
    for (size_t j = i; !step && j--;)
      step = mend_order(search, &products[i], &products[j]);
  for (size_t i = count; !step && i--;)
    step = mend_sign(search, &products[i]);
  if (row && !step && search->style == SPLIT_MIXED)
    step = mend_fraction(search, row);
  for (size_t i = count; !step && i--;)
    step = mend_envelope(search, &products[i]);
  for (size_t i = count; !step && i--;)
    for (size_t j = count; !step && j--;)
      for (unsigned swaps = 0; !step && i != j && swaps < 2; swaps++)
        step = mend_growth(search, &products[i], &products[j], swaps);
  if (row && !step)
    step = mend_fraction(search, row);
  for (size_t i = count; !step && i--;)
    step = halve_factor(search, &products[i]);
  return step;
}

static bool explore(struct search *search, unsigned depth) {
  struct system *system = search->system;
  struct simplex *simplex = &system->simplex;
  simplex->has_failed |= depth == MOST_DEPTH;
  enum step step = STEP_LEMMA;
  while (step == STEP_LEMMA) {
    if (!simplex_solve(simplex))
      return false;
    search->depth = depth;
    step = mend(search);
  }
  if (step == STEP_NONE)
    return true;
  // The deepest levels share a bit, which only the first of them may clear.
  reasons level = (reasons)1 << (CALLER_REASONS + min_u64(depth, LEVEL_REASONS - 1)), conflict = 0;
  struct split split = search->split;
  struct simplex_mark mark = simplex_mark(simplex);
  size_t monomials = system->monomials.count;
  for (unsigned side = 0; side < 2; side++) {
    system_bound(system, &split.form,
                 side != split.tries_low_first ? span_at_most(0) : span_at_least(1), level);
    if (explore(search, depth + 1))
      return true;
    system_undo(system, mark);
    system->monomials.count = monomials;
    if (simplex->has_failed || !(simplex->conflict & level))
      return false;
    conflict |= simplex->conflict;
  }
  simplex->conflict = depth < LEVEL_REASONS ? conflict & ~level : conflict;
  return false;
}

bool system_solve(struct system *system, enum split_style style) {
  return explore(&(struct search){.system = system, .style = style}, 0);
}
