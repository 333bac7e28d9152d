#include "solver/joint/bit_order.h"

// A level is a group's rank, then how far the bit is from the top of a 64-bit word, then its byte.
enum { SIGNIFICANCE_BITS = 6, RANK_OF_DATA = 1 << 16, MOST_RANKED_INPUT = RANK_OF_DATA - 2 };

// A term's role: a byte of the group that its bits line up with, counted from 1, and how it is
// used.
enum { MEMBER_MASK = 0xFFFF, OFFSET_SHIFT = 16, IS_INDEX = 1 << 20, IS_WIDE = 1 << 21 };

static unsigned offset_of(uint64_t role) { return role >> OFFSET_SHIFT & 7; }

static void pass_role_down(struct bit_order *order, const struct terms *all, term_t term) {
  const struct term_node *node = term_node(all, term);
  uint64_t role = map_get(&order->roles, term);
  bool shifts = node->op >= TERM_SHL && node->op <= TERM_ASHR;
  for (uint32_t i = 0; i < node_child_count(node); i++) {
    if (term_node(all, node_children(node)[i])->op == TERM_CONSTANT)
      continue;
    uint64_t *child = map_slot(&order->roles, node_children(node)[i]);
    bool selects = (node->op == TERM_TABLE && i == 0) || (shifts && i == 1);
    *child |= selects ? IS_INDEX : role & IS_INDEX;
    if (node->op != TERM_CONCAT || *child & IS_WIDE)
      continue;
    unsigned below = i ? 0 : (node->width - node_operand_width(node)) / 8;
    *child |= IS_WIDE | (offset_of(role) + below) % 8 << OFFSET_SHIFT;
  }
}

static uint32_t leader_of(const struct bit_order *order, uint32_t byte) {
  while (order->bytes.at[byte].leader != byte)
    byte = order->bytes.at[byte].leader;
  return byte;
}

// Only a group that is new since `first_new` can be moved into another.
static void unite(struct bit_order *order, uint32_t a, uint32_t b, uint32_t first_new) {
  a = leader_of(order, a);
  b = leader_of(order, b);
  uint32_t older = a < b ? a : b, newer = a < b ? b : a;
  if (newer < first_new)
    return;
  struct ordered_byte *bytes = order->bytes.at;
  bytes[newer].leader = older;
  if (older >= first_new)
    bytes[older].rank = (uint32_t)min_u64(bytes[older].rank, bytes[newer].rank);
}

static uint32_t add_byte(struct bit_order *order, uint32_t input, uint64_t role) {
  uint32_t rank =
      (uint32_t)min_u64(input, MOST_RANKED_INPUT) + (role & IS_INDEX ? 0 : RANK_OF_DATA);
  VECTOR_PUSH(order->bytes, (struct ordered_byte){input, (uint32_t)order->bytes.count, rank,
                                                  (uint8_t)offset_of(role), role & IS_WIDE});
  return (uint32_t)order->bytes.count;
}

static bool can_interleave(const struct bit_order *order, const struct ordered_byte *byte) {
  return byte->is_wide || (byte->rank >= RANK_OF_DATA) != order->is_second_choice;
}

static uint32_t join_operands(struct bit_order *order, const struct term_node *node,
                              uint32_t first_new) {
  uint32_t member = 0;
  for (unsigned i = node->op == TERM_ITE; i < node->arity; i++) {
    uint32_t other = map_get(&order->roles, node->operands[i]) & MEMBER_MASK;
    if (!other || !can_interleave(order, &order->bytes.at[other - 1]))
      continue;
    if (member)
      unite(order, member - 1, other - 1, first_new);
    member = other;
  }
  return node->width > 1 ? member : 0;
}

bool bit_order_extend(struct bit_order *order, const struct terms *all, const u32_vector *terms) {
  uint32_t first_new = (uint32_t)order->bytes.count, count = first_new;
  VECTOR_EACH (term, *terms)
    count += term_node(all, *term)->op == TERM_INPUT;
  if (count > ORDER_MOST_BYTES)
    return false;
  for (size_t i = count > first_new ? terms->count : 0; i--;)
    pass_role_down(order, all, terms->at[i]);
  VECTOR_EACH (term, *terms) {
    const struct term_node *node = term_node(all, *term);
    uint64_t role = map_get(&order->roles, *term);
    uint32_t member = node->op == TERM_INPUT ? add_byte(order, node_input_index(node), role)
                                             : join_operands(order, node, first_new);
    if (member)
      map_put(&order->roles, *term, (role & ~(uint64_t)MEMBER_MASK) | member);
  }
  return true;
}

void bit_order_free(struct bit_order *order) {
  VECTOR_FREE(order->bytes);
  map_free(&order->roles);
}

uint32_t bit_order_level(const struct bit_order *order, uint32_t byte, unsigned bit) {
  uint32_t rank = order->bytes.at[leader_of(order, byte)].rank;
  uint32_t from_top = 63 - (8U * order->bytes.at[byte].offset + bit);
  return (rank << SIGNIFICANCE_BITS | from_top) << ORDER_BYTE_BITS | byte;
}
