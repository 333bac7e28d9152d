// The compiler's graph: blocks of nodes in static single assignment form. A node's value is one
// word, so a register's bits and its tag are two nodes, and a tag that is known costs nothing.
#pragma once
#include "exec/jit/unit.h"

// The operations of terms come first. Integer ones are 32 or 64 bits wide, and extend with zeros.
enum node_op {
  NODE_TEST = TERM_OP_COUNT, // whether a & b is zero
  NODE_SCALED,               // a + b * value, for 2, 4 or 8
  NODE_POPCOUNT,
  NODE_HIGHEST_ONE, // the number of that bit, if there is one
  NODE_LOWEST_ONE,
  NODE_NARROW,  // the tag b, as its instruction limits it at the address a to c bytes
  NODE_FIXED,   // as NODE_READ, of what does not change while compiled code runs
  NODE_ADDRESS, // of the local `value`, whose slot is a
  NODE_ORIGIN,
  // Those from here on are not shared.
  NODE_PHI,
  NODE_HOME, // a word of the host's frame, which NODE_SET_HOME changes
  NODE_READ, // the word at `value` from a or, without one, from the executor
  NODE_TAG,  // of the load a, which is just before it
  // Those from here on stay, even if they are not used.
  NODE_LOAD,     // `width` bits at `value` from a, whose tag is b
  NODE_STORE,    // the same, of c with the tag d
  NODE_WRITE,    // a, at `value` from the executor
  NODE_SET_HOME, // b = a
  NODE_COUNT,    // adds 1 to the count of the edge `value`
  NODE_GUARD,    // leaves if the comparison a holds
  NODE_ROOM,     // leaves if a + `value` is over b
  NODE_SPEND,    // takes `value` from the budget and, with a frame state, leaves if that is low
  NODE_DEEP,     // leaves if the host's stack is too deep
  NODE_SERVE,    // calls its service
  NODE_PASS,     // the same, unless the `from` bits at a are `value`
  NODE_LINK,     // the same, unless the word at a is not zero
  NODE_CALL,     // calls the code whose address is at a
  // These end a block.
  NODE_JUMP,
  NODE_BRANCH, // to the first successor if the comparison a holds
  NODE_SWITCH, // on a, with a value for each successor but the first
  NODE_RETURN,
  NODE_LEAVE,
};

struct node {
  uint8_t op;
  uint8_t width, from; // of the result, and of the first operand
  uint8_t service, content;
  bool is_negated : 1; // it takes the opposite of its comparison
  bool is_used : 1;    // it is computed
  bool is_float : 1;   // it belongs in a floating-point register
  ref in[4];
  uint32_t block;
  ref next;
  uint32_t zero_in, nonzero_in; // blocks from which on that is known
  uint32_t frame_state, instruction, inlining;
  uint64_t value; // a phi's is its newest move
  uint64_t most;  // unless it is the bits of a term
};

struct successor {
  uint64_t value;
  uint32_t block;
};

// A phi gets a value on the way from a block that ends with a jump.
struct move {
  ref phi, value;
  uint32_t next_of_phi, next_of_block;
};

struct block {
  ref first, last, end;
  uint32_t first_successor, successor_count, first_move;
  uint32_t dominator, depth, ancestor; // the last is a dominator that is further up
  uint32_t loop;
  uint32_t rank; // 1 + its place in the order; 0 until it has one
  float weight;  // how often it may run
};

struct graph_loop {
  uint32_t outer, preheader, head;
  uint32_t frame_state; // at the end of the preheader
  uint32_t spine;       // the last block that dominates every jump back
  bool has_writes;      // that are no NODE_STORE
  bool is_irregular;    // nothing is hoisted from it
};

// Number 0 of each vector is unused, but for `order` and `successors`.
struct graph {
  VECTOR(struct node) nodes;
  VECTOR(struct block) blocks;
  VECTOR(struct successor) successors;
  VECTOR(struct move) moves;
  VECTOR(struct graph_loop) loops;
  u32_vector order; // of the blocks in the code; a block comes after its dominator
  struct map shared;
  uint32_t block; // to which nodes are added
  uint32_t homes;
  ref zero, one;
  struct unit *unit;
};

static inline struct node *node_of(const struct graph *graph, ref which) {
  return &graph->nodes.at[which];
}
static inline struct block *block_of(const struct graph *graph, uint32_t block) {
  return &graph->blocks.at[block];
}
static inline bool is_number(const struct graph *graph, ref which) {
  return node_of(graph, which)->op == TERM_CONSTANT;
}
static inline uint64_t most_of(const struct graph *graph, ref which) {
  return node_of(graph, which)->most;
}
static inline bool is_comparison(const struct node *node) {
  return (node->op >= TERM_EQ && node->op <= TERM_FLT) || node->op == NODE_TEST;
}
// Whether its first operand is a comparison, which it makes itself.
static inline bool has_comparison(const struct node *node) {
  return node->op == TERM_ITE || node->op == NODE_GUARD || node->op == NODE_BRANCH;
}

#define NODES_EACH(which, graph, block) \
  for (ref which = block_of(graph, block)->first; which; (which) = node_of(graph, which)->next)
#define MOVES_EACH(move, graph, first, next)                                       \
  for (struct move *move = &(graph)->moves.at[first]; (move) != (graph)->moves.at; \
       (move) = &(graph)->moves.at[(move)->next])

// graph.c

// Empties it, and starts its first block. It is zeroed at first.
void graph_start(struct graph *graph, struct unit *unit);
void graph_free(struct graph *graph);
uint32_t graph_new_block(struct graph *graph, uint32_t dominator, float weight);
// Gives the block its place in the order, if it has none.
void graph_place(struct graph *graph, uint32_t block, uint32_t loop);
bool graph_dominates(const struct graph *graph, uint32_t above, uint32_t block);
uint32_t graph_common_dominator(const struct graph *graph, uint32_t a, uint32_t b);
void graph_link(struct graph *graph, uint32_t block, ref which);
// Adds a node to the present block, or finds an equal one that dominates it.
ref graph_add(struct graph *graph, struct node node);
ref graph_number(struct graph *graph, uint64_t number);
void graph_end(struct graph *graph, struct node end, const struct successor *successors,
               size_t count);
void graph_jump(struct graph *graph, uint32_t from, uint32_t to);
void graph_add_move(struct graph *graph, uint32_t from, ref phi, ref value);
// The values that a node needs in registers or slots. Returns how many.
unsigned graph_operands(const struct graph *graph, const struct node *node, ref operands[4]);

// fold.c

// From the present point on, the value is known to be zero or known not to be.
void graph_learn(struct graph *graph, ref which, bool is_nonzero);
// A number, if that is known of the value at the present point; else the value itself.
ref graph_known(const struct graph *graph, ref which);
// An integer operation or comparison on operands of any width up to 64.
ref graph_apply(struct graph *graph, enum term_op op, unsigned width, ref a, ref b);
static inline ref graph_with(struct graph *graph, enum term_op op, ref a, uint64_t number) {
  return graph_apply(graph, op, 64, a, graph_number(graph, number));
}
ref graph_sign_extend(struct graph *graph, ref a, unsigned from, unsigned width);
ref graph_choose(struct graph *graph, ref condition, ref a, ref b);
// Gives the node the comparison that holds if the value, which is 0 or 1, is 1.
void graph_set_comparison(struct graph *graph, struct node *node, ref condition);
// The value as another plus a number.
ref graph_split_sum(const struct graph *graph, ref which, int64_t *number);
// Whether accesses through two pointers, each with an offset, surely have no byte in common.
bool graph_accesses_are_apart(const struct graph *graph, struct pair a, int64_t a_offset,
                              uint32_t a_size, struct pair b, int64_t b_offset, uint32_t b_size);

// prune.c

// Replaces those that can have only one value.
void graph_drop_idle_phis(struct graph *graph);
void graph_mark_used(struct graph *graph);
// The node from which that one is worked out when the code is left; 0 if it needs none.
ref graph_recovered_from(const struct graph *graph, ref which);
typedef void ref_visitor(void *context, ref *which);
void graph_visit_frame_state(const struct graph *graph, uint32_t frame_state, ref_visitor *visit,
                             void *context);

// hoist.c

void graph_hoist(struct graph *graph, const struct exec *exec);
