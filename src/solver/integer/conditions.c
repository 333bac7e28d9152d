// Turning a query's conditions into requirements, in the order that keeps the system small.
#include "solver/integer/conditions.h"

#include "solver/integer/input_words.h"

static void require(struct translation *it, term_t condition, bool holds, uint64_t why) {
  struct system *system = &it->system;
  const struct term_node *node = node_of(it, condition);
  if (node->op == TERM_NOT) {
    require(it, node->operands[0], !holds, why);
  } else if (node->op == (holds ? TERM_AND : TERM_OR) && it->depth < MOST_TERM_DEPTH &&
             system->simplex.work++ < system->simplex.most_work) {
    it->depth++;
    require(it, node->operands[0], holds, why);
    require(it, node->operands[1], holds, why);
    it->depth--;
  } else if (is_overflow_test(node) && !holds) {
    struct span fitting;
    struct form result = translate_unwrapped(it, node, &fitting);
    system_require(system, &result, fitting, why);
  } else {
    struct test test = translate_test(it, condition);
    if (test.is_equality && !holds && test.form.span.low < 0) {
      struct form flag = form_flag(system, &test);
      system_require(system, &flag, span_only(0), why);
    } else if (test.is_equality && holds) {
      system_require_zero(system, &test.form, why);
    } else {
      system_require(system, &test.form, holds ? span_at_most(0) : span_at_least(1), why);
    }
  }
}

static void note_premise(struct translation *it, term_t condition, uint64_t why) {
  struct claim claim = claim_of_condition(it->solver->terms, condition);
  unsigned width = node_of(it, claim.subject)->width;
  if (width == 1 || (arc_wraps(claim.arc, width) && arc_wraps_signed(claim.arc, width)))
    return;
  if (!slots_have(&it->premise_places, claim.subject)) {
    slots_put(&it->premise_places, claim.subject, (uint32_t)it->premises.count);
    VECTOR_PUSH(it->premises, (struct premise){claim.arc, why});
    return;
  }
  struct premise *premise = premise_of(it, claim.subject);
  if (arcs_overlap(premise->arc, claim.arc, width)) {
    arc_meet(premise->arc, claim.arc, width, &premise->arc);
    premise->why |= why;
  }
}

// Inputs' ranges come first, since they narrow the most. An equality does not tell whether its
// terms are signed, so it waits for the conditions that do.
enum pass { PASS_RANGES, PASS_ORDERS, PASS_EQUALITIES, PASSES };

static enum pass pass_of(const struct translation *it, term_t condition) {
  const struct term_node *node = node_of(it, condition);
  if (node->op == TERM_NOT)
    node = node_of(it, node->operands[0]);
  if (node->op == TERM_EQ)
    return PASS_EQUALITIES;
  bool is_range = is_comparison(node) && node_of(it, node->operands[1])->op == TERM_CONSTANT &&
                  input_words_are_bytes(it, node->operands[0]);
  return is_range ? PASS_RANGES : PASS_ORDERS;
}

// Older conditions, which come later in a query, are the ones that keep newer terms from wrapping.
// But if there is no room for all, those nearest the goal matter most.
static void require_conditions(struct translation *it) {
  const u32_vector *conditions = &it->solver->query.conditions;
  const struct simplex *simplex = &it->system.simplex;
  for (enum pass pass = 0; pass < PASSES; pass++)
    for (size_t k = 0; k < conditions->count && !simplex->is_contradictory; k++) {
      size_t i = it->is_crowded ? k : conditions->count - 1 - k;
      if ((it->is_crowded ? PASS_ORDERS : pass_of(it, conditions->at[i])) != pass)
        continue;
      if (i && is_full(simplex))
        it->is_relaxed = true;
      else
        require(it, conditions->at[i], true, reason_of_condition(i));
    }
  it->is_crowded |= is_full(simplex);
}

void translate_query(struct translation *it, uint64_t most_work) {
  const u32_vector *conditions = &it->solver->query.conditions;
  system_reset(&it->system, most_work);
  slots_reset(&it->places);
  slots_reset(&it->premise_places);
  it->forms.count = it->premises.count = it->words.count = 0;
  it->is_relaxed = false;
  for (size_t i = 0; i < conditions->count; i++)
    note_premise(it, conditions->at[i], reason_of_condition(i));
  require_conditions(it);
  input_words_link_overlapping(it);
  VECTOR_EACH (each, it->system.products)
    if (it->system.products.count > 1)
      system_expand(&it->system, &(struct product){each->result,
                                                   {input_words_open(it, &each->factors[0]),
                                                    input_words_open(it, &each->factors[1])}});
}

void translation_free(struct translation *it) {
  system_free(&it->system);
  slots_free(&it->places);
  slots_free(&it->premise_places);
  VECTOR_FREE(it->forms);
  VECTOR_FREE(it->premises);
  VECTOR_FREE(it->words);
}
