// A condition as a term and as C, which mean the same, and the solver's check of it.
#include "base/text.h"
#include "explore/invariants/inference.h"

#include <inttypes.h>

unsigned linear_width(const struct point *point, variable_set variables) {
  unsigned width = 32;
  for (unsigned i = 0; i < point->probes.count; i++)
    if (has_variable(variables, i))
      width = (unsigned)max_u64(width, 8 * point->probes.at[i].size);
  return width;
}

static term_t widened(struct terms *terms, const struct point *point,
                      const struct observation *observation, unsigned index, unsigned width) {
  return term_resize(terms, observation->values[index], width,
                     probe_is_signed(&point->probes.at[index]));
}

static term_t linear_term(struct terms *terms, const struct point *point,
                          const struct condition *condition,
                          const struct observation *observation) {
  unsigned width = linear_width(point, condition->variables);
  term_t sides[] = {term_constant(terms, width, condition->constant), term_zeros(terms, width)};
  for (unsigned i = 0; i < point->probes.count; i++) {
    int32_t weight = condition->weights[i];
    if (weight)
      sides[weight < 0] =
          term_binary(terms, TERM_ADD, sides[weight < 0],
                      term_with(terms, TERM_MUL, widened(terms, point, observation, i, width),
                                (uint64_t)abs(weight)));
  }
  return term_binary(terms, TERM_EQ, sides[0], sides[1]);
}

term_t condition_term(struct terms *terms, const struct point *point,
                      const struct condition *condition, const struct observation *observation) {
  if (condition->variables & (observation->unknown | (observation->absent & ~point->absent)))
    return TERM_FALSE;
  if (condition->variables & observation->absent)
    return TERM_TRUE;
  if (condition->relation == IS_LINEAR)
    return linear_term(terms, point, condition, observation);
  const struct probe *left = &point->probes.at[condition->left];
  const struct probe *right =
      condition->right == NO_VARIABLE ? left : &point->probes.at[condition->right];
  unsigned width = probe_is_signed(left) == probe_is_signed(right)
                       ? 8 * (unsigned)max_u64(left->size, right->size)
                       : 64;
  enum term_op less = probe_is_signed(left) || probe_is_signed(right) ? TERM_SLT : TERM_ULT;
  term_t a = widened(terms, point, observation, condition->left, width);
  term_t b = condition->right == NO_VARIABLE
                 ? term_constant(terms, width, condition->constant)
                 : widened(terms, point, observation, condition->right, width);
  switch (condition->relation) {
  case IS_AT_LEAST: return term_not(terms, term_binary(terms, less, a, b));
  case IS_AT_MOST: return term_not(terms, term_binary(terms, less, b, a));
  case IS_LESS: return term_binary(terms, less, a, b);
  case IS_UNEQUAL: return term_not(terms, term_binary(terms, TERM_EQ, a, b));
  default: return term_binary(terms, TERM_EQ, a, b);
  }
}

static void append_name(byte_vector *text, const struct point *point,
                        const struct condition *condition, unsigned index) {
  bool is_old = has_variable(point->changed, index) && !condition_is_precondition(point, condition);
  text_append_format(text, is_old ? "old(%s)" : "%s", point->probes.at[index].name);
}

static void append_constant(byte_vector *text, const struct probe *probe, uint64_t bits) {
  int64_t value = word_signed(bits, 8 * probe->size);
  if (probe->kind == 'p')
    text_append_format(text, "NULL");
  else if (!probe_is_signed(probe))
    text_append_format(text, "%" PRIu64 "%s", bits, bits > INT32_MAX ? "u" : "");
  else if (value == INT64_MIN)
    text_append_format(text, "%" PRId64 " - 1", value + 1);
  else
    text_append_format(text, "%" PRId64, value);
}

static void append_product(byte_vector *text, const struct point *point,
                           const struct condition *condition, unsigned index, int32_t weight,
                           bool is_alone) {
  if (weight != 1)
    text_append_format(text, "%" PRId32 " * ", weight);
  if (!(is_alone && weight == 1) && point->probes.at[index].size < sizeof(uint64_t) &&
      linear_width(point, condition->variables) == 64)
    text_append_format(text, "(long long)");
  append_name(text, point, condition, index);
}

// It is solved for `left`, whose weight is negative.
static void append_linear(byte_vector *text, const struct point *point,
                          const struct condition *condition) {
  int64_t constant = word_signed(condition->constant, linear_width(point, condition->variables));
  append_product(text, point, condition, condition->left, -condition->weights[condition->left],
                 true);
  text_append_format(text, " == ");
  bool is_first = true, has_positive = false;
  for (unsigned i = 0; i < point->probes.count; i++)
    has_positive |= condition->weights[i] > 0;
  if (!has_positive && constant) {
    text_append_format(text, "%" PRId64, constant);
    constant = 0;
    is_first = false;
  }
  for (int sign = 1; sign >= -1; sign -= 2)
    for (unsigned i = 0; i < point->probes.count; i++) {
      if (i == condition->left || sign * condition->weights[i] <= 0)
        continue;
      text_append_format(text, "%s", is_first ? (sign < 0 ? "-" : "") : sign < 0 ? " - " : " + ");
      append_product(text, point, condition, i, sign * condition->weights[i], false);
      is_first = false;
    }
  if (constant)
    text_append_format(text, " %c %" PRId64, constant < 0 ? '-' : '+', imaxabs(constant));
}

static void append_guards(byte_vector *text, const struct point *point, variable_set guarded) {
  for (unsigned i = 0; i < point->probes.count; i++) {
    if (!has_variable(guarded, i))
      continue;
    text_append_format(text, "%s == NULL || ", point->probes.at[i].pointer);
    for (unsigned later = i; later < point->probes.count; later++)
      if (point->probes.at[later].pointer == point->probes.at[i].pointer)
        guarded &= ~((variable_set)1 << later);
  }
}

char *condition_text(const struct point *point, const struct condition *condition) {
  static const char *const operators[] = {[IS_EQUAL] = "==",
                                          [IS_AT_LEAST] = ">=",
                                          [IS_AT_MOST] = "<=",
                                          [IS_LESS] = "<",
                                          [IS_UNEQUAL] = "!="};
  byte_vector text = {0};
  append_guards(&text, point, condition->variables & point->absent);
  if (condition->relation == IS_LINEAR) {
    append_linear(&text, point, condition);
    return text_take(&text);
  }
  append_name(&text, point, condition, condition->left);
  text_append_format(&text, " %s ", operators[condition->relation]);
  if (condition->right == NO_VARIABLE)
    append_constant(&text, &point->probes.at[condition->left], condition->constant);
  else
    append_name(&text, point, condition, condition->right);
  return text_take(&text);
}

static bool *claim_of(struct condition *condition, enum claim claim) {
  return claim == CLAIM_HOLDS       ? &condition->holds
         : claim == CLAIM_INDUCTIVE ? &condition->is_inductive
                                    : &condition->is_given;
}

// One question is about all of them, and its counterexample refutes as many as it can. If that
// question is too hard, each gets its own.
bool conditions_check(struct inference *inference, struct point *point,
                      const struct observation *observation, enum claim claim) {
  struct terms *terms = inference->terms;
  struct solver *solver = inference->prover.solver;
  struct path *model = path_share(observation->path);
  bool has_withdrawn = false;
  enum answer answer = ANSWER_FEASIBLE;
  while (answer != ANSWER_INFEASIBLE) {
    term_t all = TERM_TRUE;
    VECTOR_EACH (condition, point->conditions) {
      bool *is_claimed = claim_of(condition, claim);
      if (!*is_claimed)
        continue;
      term_t term = condition_term(terms, point, condition, observation);
      *is_claimed = answer == ANSWER_FEASIBLE
                        ? path_evaluate(solver, model, term)
                        : solver_extend(solver, observation->path, term_not(terms, term),
                                        EFFORT_KEEN, NULL) == ANSWER_INFEASIBLE;
      has_withdrawn |= !*is_claimed;
      all = *is_claimed && answer == ANSWER_FEASIBLE ? term_and(terms, all, term) : all;
    }
    struct path *next = NULL;
    answer = all == TERM_TRUE ? ANSWER_INFEASIBLE
                              : solver_extend(solver, observation->path, term_not(terms, all),
                                              EFFORT_MODEST, &next);
    path_release(solver, model);
    model = answer == ANSWER_FEASIBLE ? next : NULL;
  }
  return has_withdrawn;
}
