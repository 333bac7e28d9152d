// Evaluation, with an explicit stack.
#include "term/eval.h"
#include "term/wide.h"

#include <assert.h>
#include <string.h>

static inline bool is_known(const struct evaluator *evaluator, term_t term) {
  return evaluator->memo[term].epoch == evaluator->epoch;
}

static inline void remember(struct evaluator *evaluator, term_t term, uint64_t value) {
  evaluator->memo[term] = (struct evaluated){evaluator->epoch, value};
}

// Whether the term's value is there. A leaf is evaluated at once; any other term is put on the
// stack.
static inline bool demand(struct evaluator *evaluator, term_t term) {
  if (is_known(evaluator, term))
    return true;
  const struct term_node *node = term_node(evaluator->terms, term);
  if (node->op == TERM_INPUT) {
    remember(evaluator, term, evaluator->read(evaluator->context, node_input_index(node)));
  } else if (node->op == TERM_CONSTANT && node->width <= 64) {
    remember(evaluator, term, node->value);
  } else {
    VECTOR_PUSH(evaluator->stack, term);
    return false;
  }
  return true;
}

static const uint64_t *known_words(const struct evaluator *evaluator, term_t term) {
  const uint64_t *value = &evaluator->memo[term].value;
  return term_node(evaluator->terms, term)->width <= 64 ? value : evaluator->words.at + *value;
}

static uint64_t apply_wide(struct evaluator *evaluator, const struct term_node *node) {
  size_t start = evaluator->words.count;
  unsigned count = width_words(node->width);
  VECTOR_RESERVE(evaluator->words, start + count);
  uint64_t *result = evaluator->words.at + start;
  if (node->op == TERM_CONSTANT)
    memcpy(result, node->words, count * sizeof *result);
  else
    wide_apply(evaluator->terms, node, known_words(evaluator, node->operands[0]),
               known_words(evaluator, node->operands[1]), result);
  if (node->width <= 64)
    return *result;
  evaluator->words.count += count;
  return start;
}

static inline void advance_choice(struct evaluator *evaluator, term_t term,
                                  const struct term_node *node) {
  term_t selector = node_children(node)[0];
  if (!demand(evaluator, selector))
    return;
  uint64_t value = evaluator->memo[selector].value;
  term_t chosen =
      node->op == TERM_ITE ? node->operands[value ? 1 : 2] : node_table_select(node, value);
  if (demand(evaluator, chosen)) {
    remember(evaluator, term, evaluator->memo[chosen].value);
    evaluator->stack.count--;
  }
}

// Finishes the term on top of the stack, or puts one of its children above it.
static inline void advance(struct evaluator *evaluator) {
  term_t term = VECTOR_LAST(evaluator->stack);
  const struct term_node *node = term_node(evaluator->terms, term);
  if (node->op == TERM_ITE || node->op == TERM_TABLE) {
    advance_choice(evaluator, term, node);
    return;
  }
  for (unsigned i = 0; i < node->arity; i++)
    if (!demand(evaluator, node->operands[i]))
      return;
  const struct evaluated *memo = evaluator->memo;
  bool is_narrow = node->width <= 64 && term_node(evaluator->terms, node->operands[0])->width <= 64;
  remember(evaluator, term,
           LIKELY(is_narrow)
               ? node_apply(node, memo[node->operands[0]].value, memo[node->operands[1]].value, 0)
               : apply_wide(evaluator, node));
  evaluator->stack.count--;
}

static inline void run(struct evaluator *evaluator, term_t term) {
  if (UNLIKELY(evaluator->memo_room < terms_limit(evaluator->terms)))
    evaluator->memo = grow_zeroed(evaluator->memo, &evaluator->memo_room,
                                  terms_limit(evaluator->terms), sizeof *evaluator->memo);
  demand(evaluator, term);
  while (evaluator->stack.count)
    advance(evaluator);
}

uint64_t evaluate(struct evaluator *evaluator, term_t term) {
  assert(term_node(evaluator->terms, term)->width <= 64);
  run(evaluator, term);
  return evaluator->memo[term].value;
}

const uint64_t *evaluate_words(struct evaluator *evaluator, term_t term) {
  run(evaluator, term);
  return known_words(evaluator, term);
}

void evaluator_free(struct evaluator *evaluator) {
  free(evaluator->memo);
  VECTOR_FREE(evaluator->words);
  VECTOR_FREE(evaluator->stack);
  *evaluator = (struct evaluator){0};
}
