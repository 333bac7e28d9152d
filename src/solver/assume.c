// Adding conditions to paths. Domains and listed constraints always imply every fact.
#include "solver/assume.h"

#include "solver/path.h"
#include "solver/stages/one_byte.h"
#include "solver/stages/simplify.h"

#include <assert.h>

// Consequences are only nice to have, so only this many are drawn from one condition.
enum { MOST_CONSEQUENCES = 64 };

static unsigned width_of(const struct solver *solver, term_t term) {
  return term_node(solver->terms, term)->width;
}

void assume_implied(struct solver *solver, struct path *path, term_t condition, bool value) {
  const struct term_node *node = term_node(solver->terms, condition);
  bool negated = node->op == TERM_NOT;
  condition = negated ? node->operands[0] : condition;
  facts_edit(solver->pool, &path->facts, condition, 1)->arc = (struct arc){value != negated, 0};
  // A term that can have only one value is concrete from now on.
  node = term_node(solver->terms, condition);
  if (value != negated && node->op == TERM_EQ && node_operand_width(node) <= 64 &&
      term_is_constant(solver->terms, node->operands[1]))
    facts_edit(solver->pool, &path->facts, node->operands[0], node_operand_width(node))->arc =
        (struct arc){term_constant_value(solver->terms, node->operands[1]), 0};
}

static bool narrow_domain(struct solver *solver, struct path *path, term_t condition) {
  struct truth truth;
  if (!one_byte_truth(solver, condition, &truth))
    return false;
  struct byte_set domain = domain_at(&solver->domains, path_domain(path, truth.input))->set;
  assert(byte_set_has(&truth.set, path_value(path, truth.input)));
  if (!byte_set_within(domain, truth.set))
    path_set_domain(solver, path, truth.input, byte_set_and(domain, truth.set));
  return true;
}

static void imply(struct solver *solver, term_t subject, uint64_t first, uint64_t last) {
  struct claim claim = {subject, arc_between(first, last, width_of(solver, subject))};
  if (!term_is_constant(solver->terms, subject) &&
      claim.arc.span != width_mask(width_of(solver, subject)))
    VECTOR_PUSH(solver->consequences, claim);
}

// What an arc says about the parts of its subject.
static void imply_parts(struct solver *solver, struct path *path, struct claim claim) {
  const struct term_node *node = term_node(solver->terms, claim.subject);
  uint64_t first = claim.arc.first, last = arc_last(claim.arc, node->width);
  if (node->op == TERM_CONCAT) {
    unsigned low_width = node->width - node_operand_width(node);
    bool same_high = first >> low_width == last >> low_width;
    if (!same_high || first <= last)
      imply(solver, node->operands[0], first >> low_width, last >> low_width);
    if (claim.arc.span < width_mask(low_width))
      imply(solver, node->operands[1], first, last);
  } else if (node->op == TERM_EXTRACT && first == last &&
             width_of(solver, node->operands[0]) <= 64) {
    struct fact *whole = facts_edit(solver->pool, &path->facts, node->operands[0],
                                    width_of(solver, node->operands[0]));
    whole->ones |= first << node_extract_low(node);
    whole->zeros |= (~first & width_mask(node->width)) << node_extract_low(node);
  }
}

// The least and greatest value of a term, in the signed or the unsigned order.
static struct bounds extremes(struct solver *solver, const struct path *path, term_t term,
                              bool is_signed) {
  struct range range = simplify_range(solver, path, term);
  if (!is_signed)
    return range.bounds;
  struct signed_range limits = range_signed(term_node(solver->terms, term), &range);
  return (struct bounds){.low = (uint64_t)limits.low, .high = (uint64_t)limits.high};
}

// What a comparison of two terms, given the range of each, says about the other.
static void imply_operands(struct solver *solver, const struct path *path, struct claim claim) {
  const struct term_node *node = term_node(solver->terms, claim.subject);
  bool holds = claim.arc.first, is_signed = node->op == TERM_SLT;
  bool is_order = is_signed || node->op == TERM_ULT;
  unsigned width = node_operand_width(node);
  if (!(is_order || (node->op == TERM_EQ && holds)) || width > 64)
    return;
  term_t lesser = node->operands[!holds], greater = node->operands[holds];
  struct bounds below = extremes(solver, path, lesser, is_signed);
  struct bounds above = extremes(solver, path, greater, is_signed);
  if (!is_order) {
    imply(solver, lesser, above.low, above.high);
    imply(solver, greater, below.low, below.high);
    return;
  }
  // That a lesser value is not the greatest of all is not worth a fact.
  uint64_t least = is_signed ? width_sign(width) : 0, mask = width_mask(width);
  if ((above.high + 1 - least) & mask)
    imply(solver, lesser, least, above.high - holds);
  if ((below.low - least) & mask)
    imply(solver, greater, below.low + holds, least - 1);
}

static void list_claim(struct solver *solver, struct path *path, struct claim claim) {
  solver->found.count = 0;
  claim_conditions(solver->terms, claim, &solver->found);
  VECTOR_EACH (condition, solver->found)
    path_list(solver, path, *condition);
}

// Narrows the subject's arc. False if the path's facts and constraints do not now hold the claim.
static bool narrow_arc(struct solver *solver, struct path *path, struct claim claim,
                       bool is_constraint) {
  unsigned width = width_of(solver, claim.subject);
  const struct fact *old = facts_find(path->facts, claim.subject);
  struct arc old_arc = old ? old->arc : arc_any(width), both;
  if (arc_within(old_arc, claim.arc, width))
    return true;
  if (!arc_meet(old_arc, claim.arc, width, &both)) {
    if (old_arc.span <= claim.arc.span)
      return false;
    if (old && old->is_constraint)
      list_claim(solver, path, (struct claim){claim.subject, old_arc});
  }
  struct fact *fact = facts_edit(solver->pool, &path->facts, claim.subject, width);
  fact->arc = both;
  if (is_constraint && !fact->is_constraint) {
    fact->is_constraint = true;
    path_list(solver, path, claim.subject);
  }
  imply_parts(solver, path, (struct claim){claim.subject, both});
  return true;
}

static void draw_consequences(struct solver *solver, struct path *path) {
  for (size_t i = 0; i < solver->consequences.count && i < MOST_CONSEQUENCES; i++) {
    struct claim claim = claim_peel(solver->terms, solver->consequences.at[i]);
    if (width_of(solver, claim.subject) == 1)
      continue;
    if (!solver_uses(solver, TECHNIQUE_VALUE_SETS) ||
        !input_set_is_one_byte(inputs_of(&solver->inputs, claim.subject))) {
      narrow_arc(solver, path, claim, false);
      continue;
    }
    solver->found.count = 0;
    claim_conditions(solver->terms, claim, &solver->found);
    VECTOR_EACH (condition, solver->found)
      narrow_domain(solver, path, *condition);
  }
  solver->consequences.count = 0;
}

// Queues the two halves of a conjunction; false if the condition is not one.
static bool split(struct solver *solver, term_t condition) {
  const struct term_node *node = term_node(solver->terms, condition);
  bool negated = node->op == TERM_NOT;
  if (negated)
    node = term_node(solver->terms, node->operands[0]);
  if (node->op != (negated ? TERM_OR : TERM_AND))
    return false;
  term_t halves[2] = {node->operands[0], node->operands[1]};
  for (unsigned i = 0; i < 2; i++)
    VECTOR_PUSH(solver->conjuncts, negated ? term_not(solver->terms, halves[i]) : halves[i]);
  return true;
}

// Records what the facts can hold of a condition. True if that is all of it.
static bool absorb(struct solver *solver, struct path *path, term_t condition, bool is_constraint) {
  if (split(solver, condition))
    return true;
  struct claim claim = claim_of_condition(solver->terms, condition);
  if (width_of(solver, claim.subject) > 1)
    return narrow_arc(solver, path, claim, is_constraint);
  if (!claim.arc.span) {
    imply_operands(solver, path, claim);
    imply_parts(solver, path, claim);
  }
  return false;
}

static void add(struct solver *solver, struct path *path, term_t condition, bool is_constraint) {
  VECTOR_PUSH(solver->conjuncts, condition);
  while (solver->conjuncts.count) {
    term_t next = VECTOR_POP(solver->conjuncts);
    if (next == TERM_TRUE || narrow_domain(solver, path, next) ||
        simplify_by_lookup(solver, path, next) == TERM_TRUE)
      continue;
    bool absorbed =
        solver_uses(solver, TECHNIQUE_FACTS) && absorb(solver, path, next, is_constraint);
    assume_implied(solver, path, next, true);
    if (is_constraint && !absorbed)
      path_list(solver, path, next);
  }
}

void assume_condition(struct solver *solver, struct path *path, term_t condition,
                      term_t simplified) {
  add(solver, path, simplified, true);
  if (simplified != condition)
    add(solver, path, condition, false);
  draw_consequences(solver, path);
}
