// Counts how often a run takes each edge of the user's code, and logs what it compares. An edge is
// one side of a branch, or one case of a switch.
#pragma once
#include "ir/program.h"

enum { MOST_COMPARED_BYTES = 32, EDGE_GRAIN = 64 };

struct edge_operands {
  uint32_t edge; // that was taken
  uint64_t operands[2];
};

struct text_comparison {
  uint8_t sizes[2], bytes[2][MOST_COMPARED_BYTES];
};

struct edges {
  uint32_t *firsts;    // for each instruction: its first edge, or 0
  u32_vector branches; // for each edge but number 0: its instruction
  bool is_logging;     // which needs the interpreter
  VECTOR(struct edge_operands) comparisons;
  VECTOR(struct text_comparison) texts;
};

// A branch's first edge is taken if its comparison holds. A switch's last is its default.
static inline uint32_t edges_of_choice(const struct instruction *at) {
  return at->op == OP_SWITCH ? at->result + 1 : 2;
}
static inline uint32_t edge_target(const struct program *program, const struct instruction *at,
                                   uint32_t side) {
  return side == edges_of_choice(at) - 1 ? at->c
         : at->op == OP_SWITCH           ? program->cases.at[at->b + side].target
                                         : at->result;
}

struct exec;

// Numbers those of a program that is complete.
struct edges edges_find(const struct program *program);
void edges_free(struct edges *edges);
// The branch or the switch is about to run.
void edges_count(struct exec *exec, const struct instruction *at);
// Two ranges are about to be compared, as by __tine_compare.
void edges_log_texts(struct exec *exec, const struct value pointers[2], uint64_t limit,
                     bool are_texts);
