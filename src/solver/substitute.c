// Putting what a path has settled back into values. This runs for nearly every symbolic operand, so
// it does little more than look things up.
#include "solver/path.h"
#include "solver/stages/one_byte.h"
#include "solver/stages/simplify.h"

static bool reads_only_fixed_bytes(struct solver *solver, const struct path *path, term_t term) {
  struct input_set inputs = inputs_of(&solver->inputs, term);
  // The latest bytes are the likeliest to be free.
  for (const struct interval *at = inputs.at + inputs.count; at-- != inputs.at;)
    for (uint32_t block = at->last / BLOCK_BYTES + 1; block-- > at->first / BLOCK_BYTES;) {
      const struct path_node *leaf = path_leaf(path, block);
      if (!leaf || interval_mask(*at, block) & ~leaf->fixed)
        return false;
    }
  return true;
}

// TERM_TRUE or TERM_FALSE if the path plainly decides the condition.
static term_t decided(struct solver *solver, const struct path *path, term_t condition) {
  struct truth truth;
  if (one_byte_truth(solver, condition, &truth)) {
    struct byte_set domain = domain_at(&solver->domains, path_domain(path, truth.input))->set;
    if (byte_set_within(domain, truth.set))
      return TERM_TRUE;
    if (byte_set_within(domain, byte_set_not(truth.set)))
      return TERM_FALSE;
  }
  return simplify_by_lookup(solver, path, condition);
}

static term_t chosen(struct solver *solver, const struct path *path, term_t term) {
  const struct term_node *node = term_node(solver->terms, term);
  if (node->width == 1)
    return decided(solver, path, term);
  const struct fact *fact = facts_find(path->facts, term);
  if (fact && !fact->arc.span)
    return term_constant(solver->terms, node->width, fact->arc.first);
  if (node->op != TERM_ITE)
    return term;
  term_t then = node->operands[1], otherwise = node->operands[2];
  term_t condition = decided(solver, path, node->operands[0]);
  // A choice between constants is worth a closer look, since all that follows could be concrete.
  if (condition > TERM_TRUE && term_is_constant(solver->terms, then) &&
      term_is_constant(solver->terms, otherwise) && solver_uses(solver, TECHNIQUE_FACTS) &&
      !input_set_is_one_byte(inputs_of(&solver->inputs, condition)))
    condition = simplify_condition(solver, path, condition);
  return condition == TERM_TRUE ? then : condition == TERM_FALSE ? otherwise : term;
}

term_t solver_substitute(struct solver *solver, const struct path *path, term_t term) {
  const struct term_node *node = term_node(solver->terms, term);
  unsigned width = node->width;
  enum term_op op = node->op;
  if (width > 64)
    return term;
  if (path->is_frozen || reads_only_fixed_bytes(solver, path, term))
    return term_constant(solver->terms, width, path_evaluate(solver, path, term));
  if (op != TERM_ZEXT && op != TERM_SEXT)
    return chosen(solver, path, term);
  term_t narrow = node->operands[0], simpler = chosen(solver, path, narrow);
  return simpler == narrow ? term : term_convert(solver->terms, op, simpler, width);
}
