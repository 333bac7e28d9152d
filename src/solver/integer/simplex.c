#include "solver/integer/simplex.h"

#include <string.h>

// After so many pivots, Bland's rule takes over, which cannot cycle.
enum { GREEDY_PIVOTS = 24 };

void simplex_reset(struct simplex *simplex, uint64_t most_work) {
  simplex->variables.count = simplex->trail.count = 0;
  simplex->row_count = simplex->column_count = 0;
  simplex->has_failed = simplex->is_contradictory = false;
  simplex->work = 0;
  simplex->most_work = most_work;
}

void simplex_free(struct simplex *simplex) {
  VECTOR_FREE(simplex->variables);
  VECTOR_FREE(simplex->trail);
  for (unsigned i = 0; i < MOST_ROWS; i++)
    free(simplex->rows[i]);
}

static struct variable *in_column(const struct simplex *simplex, uint32_t column) {
  return &simplex->variables.at[simplex->columns[column]];
}

void simplex_contradict(struct simplex *simplex, reasons why) {
  if (!simplex->is_contradictory)
    simplex->conflict = why;
  simplex->is_contradictory = true;
}

uint32_t simplex_add_variable(struct simplex *simplex, struct span span, reasons why,
                              number value) {
  if (simplex->column_count == MOST_COLUMNS) {
    simplex->has_failed = true;
    return 0;
  }
  if (span.low > span.high)
    simplex_contradict(simplex, why);
  uint32_t column = simplex->column_count++;
  for (uint32_t i = 0; i < simplex->row_count; i++)
    simplex->rows[i]->factors[column] = 0;
  simplex->columns[column] = (uint32_t)simplex->variables.count;
  value = exact(number_clamp(value, span.low, span.high), &simplex->has_failed);
  VECTOR_PUSH(simplex->variables, (struct variable){{span, why, why}, value, NULL, column});
  return simplex->columns[column];
}

// Puts the row in lowest terms, and computes its value.
static void finish_row(struct simplex *simplex, struct row *row) {
  number common = row->denominator;
  for (uint32_t c = 0; c < simplex->column_count && common != 1; c++)
    if (row->factors[c])
      common = number_gcd(common, row->factors[c]);
  row->denominator = floor_quotient(row->denominator, common);
  number numerator = 0;
  for (uint32_t c = 0; c < simplex->column_count; c++)
    if (row->factors[c]) {
      row->factors[c] = floor_quotient(row->factors[c], common);
      numerator =
          exact_sum(numerator, row->factors[c], in_column(simplex, c)->value, &simplex->has_failed);
    }
  row->numerator = numerator;
  simplex->work += 4 + simplex->column_count;
}

// Adds `factor` times the other row's basic variable to the row's right side.
static void add_row(struct simplex *simplex, struct row *row, number factor,
                    const struct row *other) {
  bool *failed = &simplex->has_failed;
  if (other->denominator != 1) {
    number common = number_gcd(other->denominator, factor);
    number scale = floor_quotient(other->denominator, common);
    factor = floor_quotient(factor, common);
    row->denominator = exact_sum(0, scale, row->denominator, failed);
    for (uint32_t c = 0; c < simplex->column_count; c++)
      if (row->factors[c])
        row->factors[c] = exact_sum(0, scale, row->factors[c], failed);
    simplex->work += 2 * (uint64_t)simplex->column_count;
  }
  for (uint32_t c = 0; c < simplex->column_count; c++)
    if (other->factors[c])
      row->factors[c] = exact_sum(row->factors[c], factor, other->factors[c], failed);
  simplex->work += simplex->column_count;
}

uint32_t simplex_add_sum(struct simplex *simplex, const struct monomial *sum, uint32_t count) {
  if (simplex->row_count == MOST_ROWS) {
    simplex->has_failed = true;
    return 0;
  }
  struct row **place = &simplex->rows[simplex->row_count++];
  if (!*place)
    *place = xmalloc(sizeof **place);
  struct row *row = *place;
  row->denominator = 1;
  row->basic = (uint32_t)simplex->variables.count;
  memset(row->factors, 0, simplex->column_count * sizeof(number));
  for (const struct monomial *at = sum; at != sum + count; at++) {
    const struct variable *variable = &simplex->variables.at[at->variable];
    number factor = exact_sum(0, row->denominator, at->factor, &simplex->has_failed);
    if (variable->row)
      add_row(simplex, row, factor, variable->row);
    else
      row->factors[variable->column] =
          exact(row->factors[variable->column] + factor, &simplex->has_failed);
  }
  finish_row(simplex, row);
  VECTOR_PUSH(simplex->variables, (struct variable){.limits.span = SPAN_ANY, .row = row});
  return row->basic;
}

static void move(struct simplex *simplex, struct variable *variable, number value) {
  number change = exact(value, &simplex->has_failed) - variable->value;
  variable->value = value;
  for (uint32_t i = 0; change && i < simplex->row_count; i++) {
    struct row *row = simplex->rows[i];
    row->numerator =
        exact_sum(row->numerator, row->factors[variable->column], change, &simplex->has_failed);
  }
}

void simplex_bound(struct simplex *simplex, uint32_t variable, struct span span, reasons why) {
  struct variable *it = &simplex->variables.at[variable];
  struct limits *limits = &it->limits;
  if (span_within(limits->span, span))
    return;
  VECTOR_PUSH(simplex->trail, (struct old_limits){*limits, variable});
  if (span.low > limits->span.low)
    limits->why_low = why;
  if (span.high < limits->span.high)
    limits->why_high = why;
  span = limits->span = span_meet(limits->span, span);
  if (span.low > span.high)
    simplex_contradict(simplex, limits->why_low | limits->why_high);
  else if (!it->row)
    move(simplex, it, number_clamp(it->value, span.low, span.high));
}

// The row's basic variable takes the column, with this value, and the column's takes the row.
static void pivot(struct simplex *simplex, struct row *row, uint32_t column, number value) {
  struct variable *leaving = &simplex->variables.at[row->basic];
  uint32_t entering = simplex->columns[column];
  *leaving = (struct variable){leaving->limits, exact(value, &simplex->has_failed), NULL, column};
  simplex->variables.at[entering].row = row;
  simplex->columns[column] = row->basic;
  row->basic = entering;
  number factor = row->factors[column];
  row->factors[column] = -row->denominator;
  row->denominator = number_abs(factor);
  for (uint32_t c = 0; factor > 0 && c < simplex->column_count; c++)
    row->factors[c] = -row->factors[c];
  finish_row(simplex, row);
  for (uint32_t i = 0; i < simplex->row_count; i++) {
    struct row *other = simplex->rows[i];
    if (other == row || !(factor = other->factors[column]))
      continue;
    other->factors[column] = 0;
    add_row(simplex, other, factor, row);
    finish_row(simplex, other);
  }
}

// 1 if the row's basic variable must rise, -1 if it must fall, and else 0.
static int violation(const struct simplex *simplex, const struct row *row) {
  struct span span = span_scaled(simplex->variables.at[row->basic].limits.span, row->denominator);
  return (row->numerator < span.low) - (row->numerator > span.high);
}

// A column that can move the row in this direction. If there is none, that is a contradiction.
static uint32_t entering_column(struct simplex *simplex, const struct row *row, int direction,
                                bool is_greedy) {
  const struct limits *own = &simplex->variables.at[row->basic].limits;
  reasons why = direction > 0 ? own->why_low : own->why_high;
  uint32_t best = MOST_COLUMNS;
  number best_size = 0;
  for (uint32_t c = 0; c < simplex->column_count; c++) {
    if (!row->factors[c])
      continue;
    const struct variable *variable = in_column(simplex, c);
    bool rises = (row->factors[c] > 0) == (direction > 0);
    if (variable->value == (rises ? variable->limits.span.high : variable->limits.span.low)) {
      why |= rises ? variable->limits.why_high : variable->limits.why_low;
      continue;
    }
    // A small factor becomes a small denominator, so values tend to stay whole.
    number size = is_greedy ? number_abs(row->factors[c]) : 0;
    if (best == MOST_COLUMNS || size < best_size ||
        (size == best_size && simplex->columns[c] < simplex->columns[best])) {
      best = c;
      best_size = size;
    }
  }
  if (best == MOST_COLUMNS)
    simplex_contradict(simplex, why);
  return best;
}

bool simplex_solve(struct simplex *simplex) {
  for (unsigned pivots = 0;; pivots++) {
    simplex->work += 16 + 2 * simplex->row_count;
    simplex->has_failed |= simplex->work > simplex->most_work;
    if (simplex->has_failed || simplex->is_contradictory)
      return false;
    struct row *row = NULL;
    for (uint32_t i = 0; i < simplex->row_count; i++)
      if ((!row || simplex->rows[i]->basic < row->basic) && violation(simplex, simplex->rows[i]))
        row = simplex->rows[i];
    if (!row)
      return true;
    int direction = violation(simplex, row);
    uint32_t column = entering_column(simplex, row, direction, pivots < GREEDY_PIVOTS);
    struct span span = simplex->variables.at[row->basic].limits.span;
    if (column != MOST_COLUMNS)
      pivot(simplex, row, column, direction > 0 ? span.low : span.high);
  }
}

// A sum can go once it is basic, since no other row then reads it.
static void drop_last_sum(struct simplex *simplex) {
  const struct variable *last = &VECTOR_LAST(simplex->variables);
  for (uint32_t i = 0; !last->row; i++) {
    struct row *row = simplex->rows[i];
    struct span span = simplex->variables.at[row->basic].limits.span;
    if (row->factors[last->column])
      pivot(simplex, row, last->column,
            number_clamp(simplex_value(simplex, row->basic), span.low, span.high));
  }
  uint32_t place = --simplex->row_count;
  while (simplex->rows[place] != last->row)
    place--;
  simplex->rows[place] = simplex->rows[simplex->row_count];
  simplex->rows[simplex->row_count] = last->row;
  simplex->variables.count--;
}

void simplex_undo(struct simplex *simplex, struct simplex_mark mark) {
  simplex->is_contradictory = false;
  while (simplex->trail.count > mark.trail) {
    const struct old_limits *old = &VECTOR_POP(simplex->trail);
    simplex->variables.at[old->variable].limits = old->limits;
  }
  while (simplex->variables.count > mark.variables && !simplex->has_failed)
    drop_last_sum(simplex);
}
