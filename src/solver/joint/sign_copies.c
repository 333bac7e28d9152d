#include "solver/joint/sign_copies.h"

#include "solver/path.h"

// The inputs of a term that is consecutive bytes, lowest first. False for any other term.
static bool find_bytes(const struct terms *terms, term_t word, struct interval *bytes) {
  const struct term_node *rest = term_node(terms, word);
  for (uint32_t count = 0; rest->width <= 64; count++) {
    bool is_last = rest->op != TERM_CONCAT;
    const struct term_node *top = is_last ? rest : term_node(terms, rest->operands[0]);
    if (top->op != TERM_INPUT || (count && node_input_index(top) + 1 != bytes->first))
      return false;
    bytes->first = node_input_index(top);
    bytes->last = bytes->first + count;
    if (is_last)
      return true;
    rest = term_node(terms, rest->operands[1]);
  }
  return false;
}

static void add_word(struct sign_copies *copies, const struct terms *terms, term_t word) {
  struct interval bytes;
  if (!find_bytes(terms, word, &bytes))
    return;
  for (uint64_t input = bytes.first; input <= bytes.last; input++)
    if (map_get(&copies->words, input + 1))
      return;
  for (uint64_t input = bytes.first; input <= bytes.last; input++)
    map_put(&copies->words, input + 1, word);
}

static unsigned signed_length(int64_t low, int64_t high) {
  return 64 - (unsigned)min_u64(__builtin_clrsbll(low), __builtin_clrsbll(high));
}

// A byte's length rests on its domain, and a longer word's on its arc.
static unsigned length_on_path(const struct solver *solver, term_t word) {
  const struct term_node *node = term_node(solver->terms, word);
  const struct path *path = solver->query.path;
  if (node->op == TERM_INPUT) {
    struct signed_range range =
        domain_signed_range(domain_at(&solver->domains, path_domain(path, node_input_index(node))));
    return signed_length(range.low, range.high);
  }
  const struct fact *fact = facts_find(path->facts, word);
  if (!fact || arc_wraps_signed(fact->arc, node->width))
    return node->width;
  return signed_length(word_signed(fact->arc.first, node->width),
                       word_signed(arc_last(fact->arc, node->width), node->width));
}

bool sign_copies_update(struct sign_copies *copies, struct solver *solver) {
  const struct query *query = &solver->query;
  VECTOR_EACH (condition, query->conditions)
    add_word(copies, solver->terms, claim_of_condition(solver->terms, *condition).subject);
  bool still_hold = true;
  VECTOR_EACH (bytes, query->bytes)
    BLOCK_EACH (input, *bytes) {
      add_word(copies, solver->terms, term_input(solver->terms, input));
      term_t word = (term_t)map_get(&copies->words, (uint64_t)input + 1);
      uint64_t *always = map_slot(&copies->lengths, word), here = length_on_path(solver, word);
      still_hold &= !*always || here <= *always;
      *always = max_u64(*always, here);
      // What is known of a sign's byte is checked only if the query has that byte.
      uint64_t source = sign_copies_sign(copies, solver->terms, input) / 8;
      if (source < input && !query_has_byte(query, (uint32_t)source)) {
        *always = term_width(solver->terms, word);
        still_hold = false;
      }
    }
  return still_hold;
}

input_bit sign_copies_sign(const struct sign_copies *copies, const struct terms *terms,
                           uint32_t input) {
  term_t word = (term_t)map_get(&copies->words, (uint64_t)input + 1);
  struct interval bytes = {input, input};
  find_bytes(terms, word, &bytes);
  return (input_bit)bytes.first * 8 + map_get(&copies->lengths, word) - 1;
}

void sign_copies_explain(const struct sign_copies *copies, struct solver *solver) {
  struct query *query = &solver->query;
  term_t last = TERM_NONE;
  VECTOR_EACH (bytes, query->bytes)
    BLOCK_EACH (input, *bytes) {
      term_t word = (term_t)map_get(&copies->words, (uint64_t)input + 1);
      unsigned width = term_width(solver->terms, word);
      if (word == last || width == 8 || map_get(&copies->lengths, word) == width)
        continue;
      last = word;
      claim_conditions(solver->terms,
                       (struct claim){word, facts_find(query->path->facts, word)->arc},
                       &query->core);
    }
}

void sign_copies_free(struct sign_copies *copies) {
  map_free(&copies->words);
  map_free(&copies->lengths);
}
