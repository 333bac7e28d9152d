// Three passes over the top of a term: ranges go up, the bits that matter go down, and then
// whatever is known in all the bits that matter is replaced by a constant.
#include "solver/stages/simplify.h"

#include "solver/path.h"
#include "solver/stages/one_byte.h"
#include "term/substitute.h"

// The walk down recurses, so its depth is bounded as well as its size.
enum { MOST_DEPTH = 64, MOST_PARTS = 512 };

static void apply_fact(const struct path *path, term_t term, unsigned width, struct range *range) {
  const struct fact *fact = facts_find(path->facts, term);
  if (!fact)
    return;
  if (fact->zeros | fact->ones)
    range->bounds = bounds_meet(
        range->bounds, (struct bounds){fact->zeros, fact->ones, 0, width_mask(width)}, width);
  range_narrow(range, fact->arc, width);
}

static uint32_t add_part(struct solver *solver, struct part part) {
  uint32_t place = (uint32_t)solver->parts.count;
  VECTOR_PUSH(solver->parts, part);
  slots_put(&solver->visited, part.term, place);
  return place;
}

static struct range input_range(const struct solver *solver, const struct path *path,
                                uint32_t input) {
  const struct domain *domain = domain_at(&solver->domains, path_domain(path, input));
  return range_of_bounds((struct bounds){domain->zeros, domain->ones, domain->low, domain->high});
}

// Gives the part its range, if trying every value of one byte is the way to get it.
static bool range_by_values(struct solver *solver, const struct path *path, struct part *part,
                            bool is_root) {
  const struct term_node *node = term_node(solver->terms, part->term);
  if (node->width > 1)
    return (is_root || node->op == TERM_TABLE || node->op == TERM_ITE) &&
           one_byte_range(solver, path, part->term, &part->range);
  struct truth truth;
  if (!one_byte_truth(solver, part->term, &truth))
    return false;
  struct byte_set domain = domain_at(&solver->domains, path_domain(path, truth.input))->set;
  if (byte_set_within(domain, truth.set))
    part->range = range_of_bounds(bounds_exact(1, 1));
  else if (byte_set_within(domain, byte_set_not(truth.set)))
    part->range = range_of_bounds(bounds_exact(1, 0));
  return true;
}

static bool has_narrow_operands(const struct terms *terms, const struct term_node *node) {
  return term_node(terms, node_children(node)[0])->width <= 64;
}

// The child that an ITE or a table is equal to, given the range of its first; or TERM_NONE.
static term_t chosen_child(const struct term_node *node, const struct range *selector) {
  if (!range_is_exact(selector))
    return TERM_NONE;
  if (node->op == TERM_ITE)
    return node->operands[selector->bounds.low ? 1 : 2];
  return node->op == TERM_TABLE ? node_table_select(node, selector->bounds.low) : TERM_NONE;
}

static uint32_t analyse(struct solver *solver, const struct path *path, term_t term,
                        unsigned depth);

static void analyse_operands(struct solver *solver, const struct path *path, struct part *part,
                             unsigned depth) {
  const struct term_node *node = term_node(solver->terms, part->term);
  part->operands[0] = analyse(solver, path, node_children(node)[0], depth + 1);
  term_t chosen = chosen_child(node, &solver->parts.at[part->operands[0]].range);
  if (chosen) {
    part->operands[0] = analyse(solver, path, chosen, depth + 1);
    part->range = solver->parts.at[part->operands[0]].range;
    part->operand_count = 1;
    part->is_alias = true;
    return;
  }
  part->operand_count = node->op == TERM_TABLE ? 1 : node->arity;
  for (unsigned i = 1; i < part->operand_count; i++)
    part->operands[i] = analyse(solver, path, node->operands[i], depth + 1);
  const struct range *ranges[3] = {&part->range, &part->range, &part->range};
  for (unsigned i = 0; i < part->operand_count; i++) {
    ranges[i] = &solver->parts.at[part->operands[i]].range;
    part->is_informed |= solver->parts.at[part->operands[i]].is_informed;
  }
  // With nothing new below it, a term's own bounds are as good as any.
  if (part->is_informed)
    part->range = range_transfer(solver->terms, node, ranges);
}

static uint32_t analyse(struct solver *solver, const struct path *path, term_t term,
                        unsigned depth) {
  if (slots_have(&solver->visited, term))
    return slots_get(&solver->visited, term);
  const struct term_node *node = term_node(solver->terms, term);
  struct range general = range_of_bounds(node->bounds);
  struct part part = {.term = term, .range = general};
  if (node->op == TERM_CONSTANT)
    return add_part(solver, part);
  if (node->op == TERM_INPUT)
    part.range = input_range(solver, path, node_input_index(node));
  else if (!range_by_values(solver, path, &part, depth == 0) && depth < MOST_DEPTH &&
           solver->parts.count < MOST_PARTS && has_narrow_operands(solver->terms, node))
    analyse_operands(solver, path, &part, depth);
  apply_fact(path, term, node->width, &part.range);
  part.is_informed = part.range.arc.span != general.arc.span ||
                     part.range.bounds.zeros != general.bounds.zeros ||
                     part.range.bounds.ones != general.bounds.ones;
  solver->some_part_is_informed |= part.is_informed || part.is_alias;
  return add_part(solver, part);
}

static struct part *analyse_root(struct solver *solver, const struct path *path, term_t term) {
  slots_reset(&solver->visited);
  solver->parts.count = 0;
  solver->some_part_is_informed = false;
  uint32_t place = analyse(solver, path, term, 0);
  return &solver->parts.at[place];
}

struct range simplify_range(struct solver *solver, const struct path *path, term_t term) {
  return analyse_root(solver, path, term)->range;
}

static bool is_settled(const struct part *part) {
  return !(part->demanded & ~(part->range.bounds.zeros | part->range.bounds.ones));
}

// The bits of an operand that the demanded bits of a node depend on. It may have bits above the
// operand's width.
static uint64_t demand_on(const struct term_node *node, uint64_t demanded, unsigned operand) {
  switch (node->op) {
  case TERM_AND:
  case TERM_OR:
  case TERM_XOR:
  case TERM_NOT:
  case TERM_ZEXT: return demanded;
  case TERM_ADD:
  case TERM_SUB:
  case TERM_MUL: return UINT64_MAX >> __builtin_clzll(demanded);
  case TERM_EXTRACT: return demanded << node_extract_low(node);
  case TERM_CONCAT:
    return operand ? demanded : demanded >> (node->width - node_operand_width(node));
  case TERM_SEXT:
    return demanded >> node_operand_width(node) ? demanded | width_sign(node_operand_width(node))
                                                : demanded;
  case TERM_ITE: return operand ? demanded : 1;
  default: return UINT64_MAX;
  }
}

static void spread_demand(struct solver *solver) {
  for (size_t place = solver->parts.count; place--;) {
    const struct part *part = &solver->parts.at[place];
    const struct term_node *node = term_node(solver->terms, part->term);
    for (unsigned i = 0; !is_settled(part) && i < part->operand_count; i++) {
      struct part *operand = &solver->parts.at[part->operands[i]];
      uint64_t demanded = part->is_alias ? part->demanded : demand_on(node, part->demanded, i);
      operand->demanded |= demanded & width_mask(term_node(solver->terms, operand->term)->width);
      operand->is_used = true;
    }
  }
}

static term_t with_operands(struct solver *solver, term_t term, const term_t operands[3]) {
  struct terms *terms = solver->terms;
  const struct term_node *node = term_node(terms, term);
  if (node->op != TERM_TABLE)
    return term_like(terms, node, operands);
  solver->found.count = 0;
  VECTOR_PUSH(solver->found, operands[0]);
  for (uint32_t i = 0; i < node_table_count(node); i++)
    VECTOR_PUSH(solver->found, node_table_entries(node)[i]);
  return term_like(terms, node, solver->found.at);
}

static term_t rebuild(struct solver *solver, const struct part *part) {
  const struct term_node *node = term_node(solver->terms, part->term);
  if (node->op == TERM_CONSTANT)
    return part->term;
  if (is_settled(part))
    return term_constant(solver->terms, node->width, part->range.bounds.ones);
  term_t operands[3] = {0};
  bool changed = false;
  for (unsigned i = 0; i < part->operand_count; i++) {
    const struct part *operand = &solver->parts.at[part->operands[i]];
    operands[i] = operand->rebuilt;
    changed |= operand->rebuilt != operand->term;
  }
  if (part->is_alias)
    return operands[0];
  return changed ? with_operands(solver, part->term, operands) : part->term;
}

term_t simplify_by_lookup(const struct solver *solver, const struct path *path, term_t condition) {
  const struct term_node *node = term_node(solver->terms, condition);
  bool negated = node->op == TERM_NOT;
  const struct fact *fact = facts_find(path->facts, negated ? node->operands[0] : condition);
  if (!fact || fact->arc.span)
    return condition;
  return fact->arc.first != negated ? TERM_TRUE : TERM_FALSE;
}

term_t simplify_condition(struct solver *solver, const struct path *path, term_t condition) {
  struct part *root = analyse_root(solver, path, condition);
  if (range_is_exact(&root->range))
    return root->range.bounds.low ? TERM_TRUE : TERM_FALSE;
  if (!solver->some_part_is_informed)
    return condition;
  root->demanded = 1;
  root->is_used = true;
  spread_demand(solver);
  VECTOR_EACH (part, solver->parts)
    if (part->is_used)
      part->rebuilt = rebuild(solver, part);
  return root->rebuilt == condition ? condition : simplify_by_lookup(solver, path, root->rebuilt);
}
