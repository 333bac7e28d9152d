#include "exec/tracing/edges.h"

#include "exec/branch.h"
#include "exec/memory/concrete.h"
#include "term/eval.h"

enum { MOST_LOGGED = 1 << 12, MOST_LOGGED_TURNS = 32 };

// The templates and generics that the user's code makes have no lines to cover, but much of what
// a program of C++ or Rust compares, it compares there.
static void add_edges(struct edges *edges, const struct program *program,
                      const struct function *function) {
  bool is_template = !function->in_runtime && function->entry &&
                     program->locations.at[program->code_locations.at[function->entry]].in_runtime;
  for (uint32_t i = function->entry; i && i < function->end; i++) {
    if (!flow_is_choice(&program->code.at[i]) || !(is_template || exec_is_coverable(program, i)))
      continue;
    edges->firsts[i] = (uint32_t)edges->branches.count;
    for (uint32_t sides = edges_of_choice(&program->code.at[i]); sides--;)
      VECTOR_PUSH(edges->branches, i);
  }
}

struct edges edges_find(const struct program *program) {
  struct edges edges = {.firsts = xcalloc(program->code.count, sizeof *edges.firsts)};
  VECTOR_PUSH(edges.branches, 0);
  VECTOR_EACH (function, program->functions)
    add_edges(&edges, program, function);
  return edges;
}

void edges_free(struct edges *edges) {
  free(edges->firsts);
  VECTOR_FREE(edges->branches);
  VECTOR_FREE(edges->comparisons);
  VECTOR_FREE(edges->texts);
}

void edges_count(struct exec *exec, const struct instruction *at) {
  static const enum term_op comparisons[] = {TERM_EQ, TERM_ULT, TERM_SLT};
  struct edges *edges = &exec->edges;
  struct value a = *exec_operand(exec, at->a);
  struct value b = at->op == OP_SWITCH ? a : *exec_operand(exec, at->b);
  if (value_is_term(a) || value_is_term(b))
    return;
  uint32_t edge = edges->firsts[exec_index(exec, at)] +
                  (at->op == OP_SWITCH ? switch_case_of(exec->program, at, a.bits)
                                       : !word_apply(comparisons[at->op - OP_BRANCH_EQ], at->width,
                                                     1, a.bits, b.bits, 0));
  if (exec->edge_counts[edge]++ < MOST_LOGGED_TURNS && edges->is_logging && !(a.tag | b.tag) &&
      edges->comparisons.count < MOST_LOGGED)
    VECTOR_PUSH(edges->comparisons, (struct edge_operands){edge, {a.bits, b.bits}});
}

void edges_log_texts(struct exec *exec, const struct value pointers[2], uint64_t limit,
                     bool are_texts) {
  struct text_comparison logged = {0};
  for (unsigned side = 0; side < 2; side++)
    for (struct value at = pointers[side], byte;
         logged.sizes[side] < min_u64(limit, MOST_COMPARED_BYTES) &&
         load_concretely(exec, at, 1, &byte) && !byte.tag && (byte.bits || !are_texts);
         at.bits++)
      logged.bytes[side][logged.sizes[side]++] = (uint8_t)byte.bits;
  if (exec->edges.texts.count < MOST_LOGGED)
    VECTOR_PUSH(exec->edges.texts, logged);
}
