#include "ir/analysis/analysis.h"

struct function_facts *analysis_facts(struct analysis *analysis, const struct function *function) {
  const struct program *program = analysis->program;
  if (!analysis->facts)
    analysis->facts = xcalloc(program->functions.count, sizeof *analysis->facts);
  return &analysis->facts[function - program->functions.at];
}

void analysis_free(struct analysis *analysis) {
  for (size_t i = 0; analysis->facts && i < analysis->program->functions.count; i++) {
    free(analysis->facts[i].live);
    free(analysis->facts[i].joins);
    free(analysis->facts[i].in_loop);
  }
  free(analysis->facts);
  map_free(&analysis->widths);
  map_free(&analysis->repeats);
  map_free(&analysis->hot);
  map_free(&analysis->visited);
  VECTOR_FREE(analysis->stack);
  VECTOR_FREE(analysis->uses);
}
