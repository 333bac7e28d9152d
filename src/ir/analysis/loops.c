// A head is the target of an edge that goes back in a depth-first search. Its loop is all that it
// reaches and that reaches such an edge without passing it.
#include "ir/analysis/loops.h"

#include "ir/analysis/flow.h"

#include <string.h>

// Instructions are counted from the function's entry.
struct graph {
  const struct function *function;
  uint32_t count;
  u32_vector *successors, *predecessors, *back_edges; // the last by their targets
};

static bool is_invariant(const struct program *program, const struct instruction *at) {
  return at->op == OP_CALL && !(at->flags & FLAG_INDIRECT) &&
         program->functions.at[at->a].in_runtime &&
         strcmp(program->functions.at[at->a].name, "tine_invariant") == 0;
}

static bool has_invariant(const struct program *program, const struct function *function) {
  for (uint32_t i = function->entry; i < function->end; i++)
    if (is_invariant(program, &program->code.at[i]))
      return true;
  return false;
}

// The lowering replaces a jump back to a test with a copy of it, which would move the loop's head
// past the test.
static void find_copies(struct loops *loops, const struct program *program,
                        const struct function *function) {
  struct map tests = {0};
  for (uint32_t i = function->entry; i < function->end; i++) {
    const struct instruction *at = &program->code.at[i];
    if (!flow_is_choice(at) || at->op == OP_SWITCH)
      continue;
    uint64_t *first = map_slot(&tests, (uint64_t)at->result << 32 | at->c);
    const struct instruction *test = &program->code.at[*first];
    if (!*first)
      *first = i;
    else if (test->op == at->op && test->width == at->width && test->a == at->a && test->b == at->b)
      map_put(&loops->originals, i, *first);
  }
  map_free(&tests);
}

static void add_edges(struct graph *graph, const struct loops *loops,
                      const struct program *program) {
  uint32_t entry = graph->function->entry;
  u32_vector targets = {0};
  for (uint32_t from = 0; from < graph->count; from++) {
    targets.count = 0;
    flow_successors(program, entry + from, &targets);
    VECTOR_EACH (target, targets) {
      uint32_t original = (uint32_t)map_get(&loops->originals, *target);
      uint32_t to = (original ? original : *target) - entry;
      if (to < graph->count) {
        VECTOR_PUSH(graph->successors[from], to);
        VECTOR_PUSH(graph->predecessors[to], from);
      }
    }
  }
  VECTOR_FREE(targets);
}

static void find_back_edges(struct graph *graph) {
  enum { NEW, OPEN, DONE };
  uint8_t *states = xcalloc(graph->count, 1);
  uint32_t *taken = xcalloc(graph->count, sizeof *taken);
  u32_vector stack = {0};
  VECTOR_PUSH(stack, 0);
  while (stack.count) {
    uint32_t from = VECTOR_LAST(stack);
    states[from] = OPEN;
    if (taken[from] == graph->successors[from].count) {
      states[VECTOR_POP(stack)] = DONE;
      continue;
    }
    uint32_t to = graph->successors[from].at[taken[from]++];
    if (states[to] == NEW)
      VECTOR_PUSH(stack, to);
    else if (states[to] == OPEN && to != from)
      VECTOR_PUSH(graph->back_edges[to], from);
  }
  VECTOR_FREE(stack);
  free(taken);
  free(states);
}

// Raises to `part` all that the edges lead to from `start`, among the instructions that have the
// part before it. Nothing is followed from `stop`.
static void raise_part(uint8_t *parts, const u32_vector *edges, uint32_t start, uint32_t stop,
                       uint8_t part) {
  u32_vector stack = {0};
  VECTOR_PUSH(stack, start);
  while (stack.count) {
    uint32_t at = VECTOR_POP(stack);
    if (parts[at] != part - 1)
      continue;
    parts[at] = part;
    for (size_t i = 0; at != stop && i < edges[at].count; i++)
      VECTOR_PUSH(stack, edges[at].at[i]);
  }
  VECTOR_FREE(stack);
}

static struct loop make_loop(const struct graph *graph, uint32_t head) {
  enum { REACHED = 1, RETURNS };
  struct loop loop = {.function = graph->function,
                      .head = graph->function->entry + head,
                      .parts = xcalloc(graph->count, 1)};
  raise_part(loop.parts, graph->successors, head, graph->count, REACHED);
  VECTOR_EACH (from, graph->back_edges[head])
    raise_part(loop.parts, graph->predecessors, *from, head, RETURNS);
  for (uint32_t i = 0; i < graph->count; i++) {
    loop.parts[i] = loop.parts[i] == RETURNS ? LOOP_BODY : LOOP_OUTSIDE;
    loop.size += loop.parts[i];
  }
  return loop;
}

// An invariant belongs to the innermost loop that it is in, among those from `first` on.
static void place_invariant(struct loops *loops, const struct graph *graph, size_t first,
                            uint32_t call) {
  struct loop *innermost = NULL;
  for (size_t i = first; i < loops->all.count; i++)
    if (loop_part(&loops->all.at[i], call) &&
        (!innermost || loops->all.at[i].size < innermost->size))
      innermost = &loops->all.at[i];
  if (!innermost)
    return;
  uint32_t entry = graph->function->entry;
  innermost->has_invariant = true;
  raise_part(innermost->parts, graph->predecessors, call - entry, innermost->head - entry,
             LOOP_PREFIX);
  map_put(&loops->invariants, call, (uint64_t)(innermost - loops->all.at) + 1);
}

static void add_function(struct loops *loops, const struct program *program,
                         const struct function *function, bool wants_all) {
  uint32_t count = function->end - function->entry;
  u32_vector *edges = xcalloc(3 * (size_t)count, sizeof *edges);
  struct graph graph = {function, count, edges, edges + count, edges + 2 * (size_t)count};
  size_t first = loops->all.count;
  find_copies(loops, program, function);
  add_edges(&graph, loops, program);
  find_back_edges(&graph);
  for (uint32_t head = 0; head < count; head++)
    if (graph.back_edges[head].count)
      VECTOR_PUSH(loops->all, make_loop(&graph, head));
  for (uint32_t i = function->entry; i < function->end && !wants_all; i++)
    if (is_invariant(program, &program->code.at[i]))
      place_invariant(loops, &graph, first, i);
  for (size_t i = first; i < loops->all.count; i++)
    if (wants_all || loops->all.at[i].has_invariant)
      map_put(&loops->heads, loops->all.at[i].head, i + 1);
  for (size_t i = 0; i < 3 * (size_t)count; i++)
    VECTOR_FREE(edges[i]);
  free(edges);
}

void loops_find(struct loops *loops, const struct program *program, bool wants_all) {
  VECTOR_EACH (function, program->functions)
    if (function->entry && !function->in_runtime && (wants_all || has_invariant(program, function)))
      add_function(loops, program, function, wants_all);
}

void loops_free(struct loops *loops) {
  VECTOR_EACH (loop, loops->all)
    free(loop->parts);
  VECTOR_FREE(loops->all);
  map_free(&loops->heads);
  map_free(&loops->invariants);
  map_free(&loops->originals);
}
