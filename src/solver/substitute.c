// Putting what a path has settled back into values. This runs for nearly every symbolic operand, so
// it only looks things up.
#include "solver/one_byte.h"
#include "solver/path.h"
#include "solver/simplify.h"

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
  if (!one_byte_truth(solver, condition, &truth))
    return simplify_by_lookup(solver, path, condition);
  struct byte_set domain = domain_at(&solver->domains, path_domain(path, truth.input))->set;
  if (byte_set_within(domain, truth.set))
    return TERM_TRUE;
  return byte_set_within(domain, byte_set_not(truth.set)) ? TERM_FALSE : condition;
}

term_t solver_substitute(struct solver *solver, const struct path *path, term_t term) {
  const struct term_node *node = term_node(solver->terms, term);
  unsigned width = node->width;
  if (width > 64)
    return term;
  if (reads_only_fixed_bytes(solver, path, term))
    return term_constant(solver->terms, width, path_evaluate(solver, path, term));
  if (node->op != TERM_ITE && (node->op != TERM_ZEXT || node_operand_width(node) != 1))
    return term;
  term_t condition = decided(solver, path, node->operands[0]);
  if (condition != TERM_TRUE && condition != TERM_FALSE)
    return term;
  if (node->op == TERM_ZEXT)
    return term_constant(solver->terms, width, condition == TERM_TRUE);
  return node->operands[condition == TERM_TRUE ? 1 : 2];
}
