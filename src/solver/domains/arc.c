// Arcs, and turning conditions into claims about arcs and back.
#include "solver/domains/arc.h"

bool arc_meet(struct arc a, struct arc b, unsigned width, struct arc *both) {
  *both = a.span <= b.span ? a : b;
  if (arc_within(a, b, width) || arc_within(b, a, width))
    return true;
  bool a_has_b = arc_has(a, b.first, width), b_has_a = arc_has(b, a.first, width);
  if (a_has_b && b_has_a)
    return false;
  *both = a_has_b ? arc_between(b.first, arc_last(a, width), width)
                  : arc_between(a.first, arc_last(b, width), width);
  return true;
}

static bool is_constant(const struct terms *terms, term_t term) {
  return term_node(terms, term)->op == TERM_CONSTANT;
}

static bool peel_comparison(const struct terms *terms, const struct term_node *node,
                            struct claim *claim) {
  unsigned width = node_operand_width(node);
  bool mirrored = is_constant(terms, node->operands[0]);
  if (claim->arc.span || width > 64 || !is_constant(terms, node->operands[!mirrored]))
    return false;
  uint64_t constant = term_node(terms, node->operands[!mirrored])->value;
  uint64_t least = node->op == TERM_SLT ? width_sign(width) : 0;
  struct arc arc = {constant, 0};
  if (node->op != TERM_EQ)
    arc = mirrored ? arc_between(constant + 1, least - 1, width)
                   : arc_between(least, constant - 1, width);
  if (arc.span == width_mask(width))
    return false; // the comparison never holds, which no arc can say
  if (!claim->arc.first)
    arc = arc_between(arc_last(arc, width) + 1, arc.first - 1, width);
  *claim = (struct claim){node->operands[mirrored], arc};
  return true;
}

// Adding `bias` makes a sign extension look like a zero extension.
static bool peel_extension(const struct term_node *node, struct claim *claim) {
  unsigned narrow = node_operand_width(node), wide = node->width;
  uint64_t bias = node->op == TERM_SEXT ? width_sign(narrow) : 0, top = width_mask(narrow);
  struct arc arc = {(claim->arc.first + bias) & width_mask(wide), claim->arc.span};
  if (!arcs_overlap(arc, arc_any(narrow), wide))
    return false;
  uint64_t first = arc.first <= top ? arc.first : 0, last = min_u64(arc_last(arc, wide), top);
  *claim = (struct claim){node->operands[0], arc_between(first - bias, last - bias, narrow)};
  return true;
}

static bool peel_once(const struct terms *terms, struct claim *claim) {
  const struct term_node *node = term_node(terms, claim->subject);
  uint64_t mask = width_mask(node->width), last = arc_last(claim->arc, node->width);
  switch (node->op) {
  case TERM_EQ:
  case TERM_ULT:
  case TERM_SLT: return peel_comparison(terms, node, claim);
  case TERM_ZEXT:
  case TERM_SEXT: return peel_extension(node, claim);
  case TERM_NOT:
    claim->arc.first = ~last & mask;
    claim->subject = node->operands[0];
    return true;
  case TERM_ADD:
    if (!is_constant(terms, node->operands[1]))
      return false;
    claim->arc.first = (claim->arc.first - term_node(terms, node->operands[1])->value) & mask;
    claim->subject = node->operands[0];
    return true;
  case TERM_SUB:
    if (!is_constant(terms, node->operands[0]))
      return false;
    claim->arc.first = (term_node(terms, node->operands[0])->value - last) & mask;
    claim->subject = node->operands[1];
    return true;
  default: return false;
  }
}

struct claim claim_peel(const struct terms *terms, struct claim claim) {
  while (peel_once(terms, &claim)) {
  }
  return claim;
}

void claim_conditions(struct terms *terms, struct claim claim, u32_vector *conditions) {
  term_t subject = claim.subject;
  unsigned width = term_node(terms, subject)->width;
  uint64_t mask = width_mask(width), first = claim.arc.first, last = arc_last(claim.arc, width);
  if (claim.arc.span == mask)
    return;
  if (claim.arc.span == 0 || claim.arc.span == mask - 1) {
    term_t value = term_constant(terms, width, claim.arc.span ? last + 1 : first);
    term_t equal = term_binary(terms, TERM_EQ, subject, value);
    VECTOR_PUSH(*conditions, claim.arc.span ? term_not(terms, equal) : equal);
    return;
  }
  bool wraps = arc_wraps(claim.arc, width), is_signed = !arc_wraps_signed(claim.arc, width);
  enum term_op less = wraps && is_signed ? TERM_SLT : TERM_ULT;
  term_t from = term_binary(terms, less, subject, term_constant(terms, width, first));
  term_t up_to = term_binary(terms, less, term_constant(terms, width, last), subject);
  from = term_not(terms, from);
  up_to = term_not(terms, up_to);
  if (wraps && !is_signed) {
    VECTOR_PUSH(*conditions, term_binary(terms, TERM_OR, from, up_to));
    return;
  }
  if (from != TERM_TRUE)
    VECTOR_PUSH(*conditions, from);
  if (up_to != TERM_TRUE)
    VECTOR_PUSH(*conditions, up_to);
}
