#include "ir/analysis/distance.h"

#include "ir/analysis/flow.h"

struct arc {
  uint32_t to;
  struct flow_edge edge;
};
typedef VECTOR(struct arc) arc_vector;

static arc_vector list_arcs(const struct program *program) {
  arc_vector arcs = {0};
  u32_vector successors = {0};
  for (uint32_t index = 0; index < program->code.count; index++) {
    const struct instruction *at = &program->code.at[index];
    if (at->op == OP_CALL && !(at->flags & FLAG_INDIRECT) && program->functions.at[at->a].entry)
      VECTOR_PUSH(arcs, (struct arc){program->functions.at[at->a].entry, {index, true}});
    successors.count = 0;
    flow_successors(program, index, &successors);
    VECTOR_EACH (next, successors)
      VECTOR_PUSH(arcs, (struct arc){*next, {index, false}});
  }
  VECTOR_FREE(successors);
  return arcs;
}

// Breadth first and backwards, from the instructions whose distance is 0.
static void spread(const struct distances *distances, uint32_t *distance, bool through_calls) {
  uint32_t *queue = xcalloc(distances->count, sizeof *queue);
  size_t end = 0;
  for (uint32_t i = 0; i < distances->count; i++)
    if (!distance[i])
      queue[end++] = i;
  for (size_t next = 0; next < end; next++) {
    uint32_t to = queue[next];
    for (uint32_t i = distances->first_edge[to]; i < distances->first_edge[to + 1]; i++) {
      struct flow_edge edge = distances->edges[i];
      if (distance[edge.from] == DISTANCE_NONE && (through_calls || !edge.enters_callee)) {
        distance[edge.from] = distance[to] + 1;
        queue[end++] = edge.from;
      }
    }
  }
  free(queue);
}

void distances_init(struct distances *distances, const struct program *program) {
  size_t count = program->code.count;
  arc_vector arcs = list_arcs(program);
  *distances = (struct distances){
      .program = program,
      .to_return = xcalloc(count, sizeof(uint32_t)),
      .to_uncovered = xcalloc(count, sizeof(uint32_t)),
      .first_edge = xcalloc(count + 1, sizeof(uint32_t)),
      .edges = xcalloc(arcs.count, sizeof(struct flow_edge)),
      .count = count,
  };
  VECTOR_EACH (arc, arcs)
    distances->first_edge[arc->to]++;
  for (size_t i = 1; i <= count; i++)
    distances->first_edge[i] += distances->first_edge[i - 1];
  VECTOR_EACH (arc, arcs)
    distances->edges[--distances->first_edge[arc->to]] = arc->edge;
  VECTOR_FREE(arcs);

  for (size_t i = 0; i < count; i++)
    distances->to_return[i] = program->code.at[i].op == OP_RETURN ? 0 : DISTANCE_NONE;
  spread(distances, distances->to_return, false);
}

void distances_update(struct distances *distances, const bool *uncovered) {
  const struct program *program = distances->program;
  if (distances->count != program->code.count) {
    distances_free(distances);
    distances_init(distances, program);
  }
  for (size_t i = 0; i < distances->count; i++)
    distances->to_uncovered[i] =
        uncovered[i] || flow_calls_new_code(program, &program->code.at[i]) ? 0 : DISTANCE_NONE;
  spread(distances, distances->to_uncovered, true);
}

void distances_free(struct distances *distances) {
  free(distances->to_return);
  free(distances->to_uncovered);
  free(distances->first_edge);
  free(distances->edges);
}
