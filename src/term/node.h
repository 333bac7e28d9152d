// The layout of terms, for code that takes them apart.
//
// Every operation can occur in a node, and rewriting has a budget, so a reader must handle every
// shape. These always hold:
//   - some child of a node is not a constant, and an ITE's condition and a TABLE's index are not;
//   - a constant operand of a commutative integer operation is on the right;
//   - an EXTRACT is narrower than its operand, and a ZEXT or SEXT is wider;
//   - a TABLE has at least two entries.
// These are the usual shapes: x - c is x + (-c); -x is 0 - x; a shift by a constant, a mask, and a
// product, unsigned quotient or remainder by a power of two are made of EXTRACT, CONCAT, ZEXT and
// SEXT; a comparison with a constant is EQ, ULT or SLT with the constant on the right, perhaps
// under a NOT; Booleans are combined with AND, OR, XOR, NOT and ITE.
#pragma once
#include "base/vector.h"
#include "term/term.h"

struct term_node {
  uint8_t op;        // enum term_op
  uint8_t arity : 2; // how many `operands` there are; 0 for a TABLE
  uint8_t marked : 1;
  uint8_t used : 1; // it and all below it have reached the solver
  uint16_t width;   // 0 if the handle is free
  uint32_t hash;    // of the structure, so it does not depend on the order in which terms were made
  uint32_t maker;
  uint32_t magnitude; // at least the absolute signed value, or UINT32_MAX if nothing is known
  union {
    struct {
      term_t operands[3]; // an ITE's are condition, then, otherwise; unused ones are TERM_NONE
      // INPUT: its index. EXTRACT: the low bit. TABLE: the number of entries. Other operations: the
      // width of the first operand, which a struct float_operation also starts with.
      uint32_t detail;
    };
    uint64_t value;   // a CONSTANT of at most 64 bits
    uint64_t *words;  // a wider CONSTANT
    term_t *children; // a TABLE: the index, and then the entries
  };
  struct bounds bounds; // if the width is at most 64
};

// The part of `struct terms` that the inline functions read.
struct term_nodes {
  struct term_node *at;
  uint32_t limit;
  uint32_t maker;
  uint64_t interned; // how often a node has been looked up
};

// Pointers to nodes, and into them, last until the next term is made.
static inline const struct term_node *term_node(const struct terms *terms, term_t term) {
  return &((const struct term_nodes *)terms)->at[term];
}

// Every handle is below this, so it is the size for an array indexed by handle. It never falls.
static inline uint32_t terms_limit(const struct terms *terms) {
  return ((const struct term_nodes *)terms)->limit;
}

static inline uint64_t terms_interned(const struct terms *terms) {
  return ((const struct term_nodes *)terms)->interned;
}

// Terms made from now on remember this number, which terms_add_makers has made room for.
static inline void terms_set_maker(struct terms *terms, uint32_t maker) {
  ((struct term_nodes *)terms)->maker = maker;
}

// The term, and so all below it, has reached the solver.
static inline void term_note_use(struct terms *terms, term_t term) {
  if (!term_node(terms, term)->used)
    term_note_first_use(terms, term);
}

static inline unsigned width_words(unsigned width) { return (width + 63) / 64; }
// `width` is from 1 to 64 in these three.
static inline uint64_t width_mask(unsigned width) { return UINT64_MAX >> (64 - width); }
static inline uint64_t width_sign(unsigned width) { return (uint64_t)1 << (width - 1) % 64; }
static inline int64_t word_signed(uint64_t word, unsigned width) {
  return (int64_t)(word << (64 - width)) >> (64 - width);
}

static inline uint32_t node_input_index(const struct term_node *node) { return node->detail; }
static inline unsigned node_extract_low(const struct term_node *node) { return node->detail; }
// The first operand's width, for any operation but EXTRACT and TABLE.
static inline unsigned node_operand_width(const struct term_node *node) {
  return (uint16_t)node->detail;
}

// A constant's words, least significant first. Bits above the width are clear.
static inline const uint64_t *node_words(const struct term_node *node) {
  return node->width <= 64 ? &node->value : node->words;
}

static inline term_t node_table_index(const struct term_node *node) { return node->children[0]; }
static inline uint32_t node_table_count(const struct term_node *node) { return node->detail; }
static inline const term_t *node_table_entries(const struct term_node *node) {
  return node->children + 1;
}

// The children of any node: its operands, or a table's index and then its entries.
static inline uint32_t node_child_count(const struct term_node *node) {
  return node->op == TERM_TABLE ? node->detail + 1 : node->arity;
}
static inline const term_t *node_children(const struct term_node *node) {
  return node->op == TERM_TABLE ? node->children : node->operands;
}

static inline bool term_op_is_float(enum term_op op) {
  return (op >= TERM_FADD && op <= TERM_FDIV) || op == TERM_FEQ || op == TERM_FLT ||
         op == TERM_FSQRT || op >= TERM_FLOAT_TO_FLOAT;
}

static inline bool node_has_float_operation(const struct term_node *node) {
  return node->op == TERM_FLOAT_ROUNDED || node->op == TERM_FLOAT_EXCEPTIONS;
}

// A walk that gives children before parents, on a stack that the caller keeps and reuses:
//
//   VECTOR_PUSH(stack, root);
//   for (term_t term; (term = term_walk_next(terms, &stack, is_done, context));)
//     ... // must make is_done(context, term) true
//
// It neither gives nor enters a term that is done. To leave early, set the stack's count to 0.
static inline term_t term_walk_next(const struct terms *terms, u32_vector *stack,
                                    bool (*is_done)(void *context, term_t term), void *context) {
  while (stack->count) {
    size_t depth = stack->count;
    term_t term = VECTOR_LAST(*stack);
    if (is_done(context, term)) {
      stack->count--;
      continue;
    }
    const struct term_node *node = term_node(terms, term);
    const term_t *children = node_children(node);
    for (uint32_t i = node_child_count(node); i--;)
      if (!is_done(context, children[i]))
        VECTOR_PUSH(*stack, children[i]);
    if (stack->count == depth)
      return VECTOR_POP(*stack);
  }
  return TERM_NONE;
}
