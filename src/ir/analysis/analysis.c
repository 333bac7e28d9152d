#include "ir/analysis/analysis.h"

struct function_facts *analysis_facts(struct analysis *analysis, const struct function *function) {
  uint64_t *facts = map_slot(&analysis->facts, (uintptr_t)function);
  if (!*facts)
    *facts = (uintptr_t)xcalloc(1, sizeof(struct function_facts));
  return (struct function_facts *)*facts;
}

void analysis_free(struct analysis *analysis) {
  MAP_EACH (entry, analysis->facts) {
    struct function_facts *facts = (struct function_facts *)entry->value;
    free(facts->live);
    free(facts->joins);
    free(facts->in_loop);
    free(facts);
  }
  map_free(&analysis->facts);
  map_free(&analysis->widths);
  map_free(&analysis->repeats);
  map_free(&analysis->hot);
  map_free(&analysis->visited);
  VECTOR_FREE(analysis->stack);
  VECTOR_FREE(analysis->uses);
}
