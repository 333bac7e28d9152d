// Post-dominators, by Cooper, Harvey and Kennedy's iteration on the reversed flow graph.
//
// The exits are the returns or, in a function with none, the last instruction. A way that reaches
// no exit, such as a failed assertion, is left out, so that it does not hide where the others meet.
#include "ir/analysis/analysis.h"

#include <assert.h>

// Nodes are numbered from the function's entry, and the last one is the exit.
struct graph {
  uint32_t exit;
  u32_vector *successors, *predecessors;
  uint32_t *rank;   // in post-order from the exit, counted from 1; 0 if it reaches no exit
  u32_vector order; // by rank
};

static void add_edge(struct graph *graph, uint32_t from, uint32_t to) {
  VECTOR_PUSH(graph->successors[from], to);
  VECTOR_PUSH(graph->predecessors[to], from);
}

static void add_edges(struct graph *graph, struct analysis *analysis,
                      const struct function *function) {
  for (uint32_t node = 0; node < graph->exit; node++) {
    analysis->stack.count = 0;
    flow_successors(analysis->program, function->entry + node, &analysis->stack);
    VECTOR_EACH (next, analysis->stack)
      if (*next < function->end)
        add_edge(graph, node, *next - function->entry);
    if (analysis->program->code.at[function->entry + node].op == OP_RETURN)
      add_edge(graph, node, graph->exit);
  }
  if (!graph->predecessors[graph->exit].count)
    add_edge(graph, graph->exit - 1, graph->exit);
}

// It uses up the lists of predecessors.
static void rank_nodes(struct graph *graph) {
  u32_vector stack = {0};
  VECTOR_PUSH(stack, graph->exit);
  graph->rank[graph->exit] = UINT32_MAX;
  while (stack.count) {
    u32_vector *earlier = &graph->predecessors[VECTOR_LAST(stack)];
    if (!earlier->count) {
      VECTOR_PUSH(graph->order, VECTOR_POP(stack));
      graph->rank[VECTOR_LAST(graph->order)] = (uint32_t)graph->order.count;
    } else if (!graph->rank[earlier->at[--earlier->count]]) {
      VECTOR_PUSH(stack, earlier->at[earlier->count]);
      graph->rank[VECTOR_LAST(stack)] = UINT32_MAX;
    }
  }
  VECTOR_FREE(stack);
}

// Post-dominators by rank, and indexed by rank.
static uint32_t *find_dominators(const struct graph *graph) {
  assert(graph->order.at); // it has the exit at least
  uint32_t top = (uint32_t)graph->order.count, *above = xcalloc(top + 1, sizeof *above);
  above[top] = top;
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t rank = top - 1; rank; rank--) {
      uint32_t common = 0;
      VECTOR_EACH (next, graph->successors[graph->order.at[rank - 1]]) {
        uint32_t other = graph->rank[*next];
        if (!above[other])
          continue;
        for (common = common ? common : other; common != other;)
          *(common < other ? &common : &other) = above[min_u64(common, other)];
      }
      changed |= above[rank] != common;
      above[rank] = common;
    }
  }
  return above;
}

static uint32_t *find_joins(struct analysis *analysis, const struct function *function) {
  uint32_t count = function->end - function->entry, *joins = xcalloc(count, sizeof *joins);
  struct graph graph = {.exit = count,
                        .successors = xcalloc(count + 1, sizeof(u32_vector)),
                        .predecessors = xcalloc(count + 1, sizeof(u32_vector)),
                        .rank = xcalloc(count + 1, sizeof(uint32_t))};
  add_edges(&graph, analysis, function);
  rank_nodes(&graph);
  uint32_t *above = find_dominators(&graph);
  for (uint32_t node = 0; node < count; node++) {
    uint32_t rank = above[graph.rank[node]];
    if (rank)
      joins[node] =
          rank == graph.order.count ? JOIN_RETURN : function->entry + graph.order.at[rank - 1];
  }
  for (uint32_t node = 0; node <= count; node++) {
    VECTOR_FREE(graph.successors[node]);
    VECTOR_FREE(graph.predecessors[node]);
  }
  free(above);
  free(graph.successors);
  free(graph.predecessors);
  free(graph.rank);
  VECTOR_FREE(graph.order);
  return joins;
}

uint32_t join_of(struct analysis *analysis, const struct function *function, uint32_t instruction) {
  struct function_facts *facts = analysis_facts(analysis, function);
  if (!facts->joins)
    facts->joins = find_joins(analysis, function);
  return facts->joins[instruction - function->entry];
}

static bool reaches_before(struct analysis *analysis, uint32_t from, uint32_t goal, uint32_t end) {
  map_clear(&analysis->visited);
  analysis->stack.count = 0;
  VECTOR_PUSH(analysis->stack, from);
  while (analysis->stack.count) {
    uint32_t next = VECTOR_POP(analysis->stack);
    if (next == goal)
      return true;
    if (next != end && !(*map_slot(&analysis->visited, next))++)
      flow_successors(analysis->program, next, &analysis->stack);
  }
  return false;
}

bool branch_repeats(struct analysis *analysis, const struct function *function, uint32_t branch,
                    uint32_t next) {
  uint64_t *known = map_slot(&analysis->repeats, (uint64_t)branch << 32 | next);
  if (!*known)
    *known = 1 + reaches_before(analysis, next, branch, join_of(analysis, function, branch));
  return *known == 2;
}

bool branch_ends_loop(struct analysis *analysis, const struct function *function, uint32_t branch) {
  const struct program *program = analysis->program;
  const struct instruction *at = &program->code.at[branch];
  bool repeats = branch_repeats(analysis, function, branch, at->c);
  if (at->op != OP_SWITCH)
    return repeats || branch_repeats(analysis, function, branch, at->result);
  for (uint32_t i = 0; i < at->result && !repeats; i++)
    repeats = branch_repeats(analysis, function, branch, program->cases.at[at->b + i].target);
  return repeats;
}
