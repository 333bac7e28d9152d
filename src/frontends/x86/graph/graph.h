// What a block of machine code computes, as a graph of values. It is simplified as it is built, and
// only the nodes that something needs become bytecode. So a flag costs nothing unless it is read.
#pragma once
#include "frontends/x86/graph/registers.h"
#include "ir/checks.h"
#include "ir/program.h"

typedef uint32_t ref; // a node's number; 0 is none

// A node comes after its inputs, which are a, b and c here.
enum node_kind {
  NODE_NUMBER,
  NODE_ADDRESS,      // of code or data, which `value` holds
  NODE_FRAME,        // the stack pointer that the routine was entered with, plus `value`
  NODE_ENTRY,        // the part `value` of the registers, as the block was entered
  NODE_INPUT,        // of a fragment: the operand `value`
  NODE_THREAD,       // the thread pointer
  NODE_SPARE,        // the address of some bytes that may be read and written to no effect
  NODE_OUTGOING,     // a, which is where a callee finds its arguments on the stack
  NODE_OPERATION,    // the opcode `op`, on a and perhaps b
  NODE_TERM,         // the term operation `op`, likewise
  NODE_HIGH_PRODUCT, // the upper half of a times b, which are signed if `op` is 1
  NODE_SELECT,       // c ? a : b
  NODE_EXTRACT,      // the bits of a from `value` on
  NODE_CONCAT,       // a above b
  NODE_LIMIT,  // the address a, which may be followed for `value` bytes; or anywhere if that is 0
  NODE_RESULT, // number `value` of the call a
  // These keep their order, and are never shared.
  NODE_LOAD,    // from a + `value`
  NODE_STORE,   // b there
  NODE_OUTPUT,  // of a fragment: a goes to the operand `value`
  NODE_CHECK,   // the row `op` of ir/checks.h, on a and b
  NODE_REQUIRE, // unless a holds, the path is lost for the reason that `text` gives
  NODE_BUILTIN, // the one that `text` names, on a list
  NODE_CALL,    // of the bitcode function whose key is `value`, on a list
};

enum node_flag {
  NODE_IS_EFFECT = 1,     // it is needed though its value is not
  NODE_IS_ATOMIC = 2,     // half of an update
  NODE_OVERREADS = 4,     // a part of an aligned vector
  NODE_IS_VARIADIC = 8,   // after a call's fixed arguments come pairs of an offset and a register,
                          // the offsets' start, and last the stack
  NODE_IS_ORDERED = 16,   // an atomic load that acquires, or store that releases
  NODE_TAKES_EXTRAS = 32, // a call that may ignore some of its arguments
  NODE_ROUNDS = 64, // a term operation in the thread's mode; as an effect, it raises exceptions
};

struct node {
  uint8_t kind, op, flags, width;
  uint32_t place; // its instruction's offset in the image
  ref in[3];      // of a list: where it starts among the graph's, and its length
  union {
    uint64_t value;
    const char *text;
  };
};

enum { RECENT_NODES = 512 };

struct graph {
  VECTOR(struct node) nodes;
  u32_vector lists;
  // Of what is being built.
  ref first; // in the block
  uint32_t place;
  ref *recent;              // by a hash, so that equal nodes are nearly always one
  unsigned frame_alignment; // the most that the stack pointer has been rounded to
};

static inline const struct node *node_at(const struct graph *graph, ref which) {
  return &graph->nodes.at[which];
}
static inline unsigned width_of(const struct graph *graph, ref which) {
  return node_at(graph, which)->width;
}
static inline bool node_is(const struct graph *graph, ref which, enum opcode op) {
  return node_at(graph, which)->kind == NODE_OPERATION && node_at(graph, which)->op == op;
}
static inline bool node_is_number(const struct graph *graph, ref which, uint64_t value) {
  return node_at(graph, which)->kind == NODE_NUMBER && node_at(graph, which)->value == value;
}
// A number, or an address.
static inline bool node_is_known(const struct graph *graph, ref which) {
  return node_at(graph, which)->kind <= NODE_ADDRESS;
}

// Whether it has a value that takes an instruction to compute.
static inline bool node_is_computed(const struct graph *graph, ref which) {
  unsigned kind = node_at(graph, which)->kind;
  return kind > NODE_ADDRESS && kind != NODE_ENTRY && kind != NODE_INPUT && kind != NODE_SPARE &&
         kind <= NODE_LOAD;
}

static inline const ref *node_inputs(const struct graph *graph, const struct node *node,
                                     uint32_t *count) {
  if (node->kind >= NODE_BUILTIN) {
    *count = node->in[1];
    return graph->lists.at + node->in[0];
  }
  *count = node->in[2] ? 3 : node->in[1] ? 2 : node->in[0] != 0;
  return node->in;
}

// graph.c

void nodes_free(struct graph *graph);
// Adds the node as it is.
ref node_add(struct graph *graph, struct node node);
ref node_add_list(struct graph *graph, struct node node, const ref *inputs, size_t count);
ref node_leaf(struct graph *graph, enum node_kind kind, unsigned width, uint64_t value);
ref node_number(struct graph *graph, unsigned width, uint64_t value);
ref node_load(struct graph *graph, unsigned width, ref address, unsigned flags);
void node_store(struct graph *graph, ref address, ref value, unsigned flags);

// fold.c

// Of the comparisons, only OP_EQ, OP_ULT and OP_SLT. A shift's count is below 32, or the least
// power of two that holds the width.
ref node_binary(struct graph *graph, enum opcode op, ref a, ref b);
// Counts bits.
ref node_unary(struct graph *graph, enum opcode op, ref a);
// `b` is 0 for an operation that has one operand.
ref node_term(struct graph *graph, enum term_op op, unsigned width, ref a, ref b);
ref node_select(struct graph *graph, ref condition, ref a, ref b);

// slices.c

ref node_extract(struct graph *graph, ref a, unsigned low, unsigned width);
ref node_concat(struct graph *graph, ref high, ref low);
// It may also narrow.
ref node_extend(struct graph *graph, ref a, unsigned width, bool is_signed);
// The upper half of the product.
ref node_high_product(struct graph *graph, ref a, ref b, bool is_signed);

// quotients.c

// The division by a constant that a compiler has turned into the node, or 0.
ref quotient_of(struct graph *graph, const struct node *node);
