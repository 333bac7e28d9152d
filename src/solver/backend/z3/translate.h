// Terms as Z3 expressions, with the same value as the evaluator gives, bit for bit. The exception
// is decimal digits whose scale depends on the input.
#pragma once
#include "term/node.h"

#include <z3.h>

// The context is one from Z3_mk_context, which keeps every expression alive. The rest starts
// zeroed.
struct z3_translation {
  Z3_context context;
  const struct terms *terms;
  VECTOR(Z3_ast) known; // by handle; a Boolean for a term of width 1
  u32_vector stack;
  bool has_unknowns; // some term has become a free constant, so a model may be wrong
};

// The term as a Boolean if its width is 1, and as a bit-vector otherwise. Each call translates at
// most `max_nodes` new nodes, and gives NULL if some remain. Call again with the same root to go
// on.
Z3_ast z3_translate(struct z3_translation *translation, term_t root, size_t max_nodes);
// Forgets terms that are not marked, and says how many they were.
size_t z3_translation_purge(struct z3_translation *translation);
// Forgets everything. The context is the caller's to delete.
void z3_translation_free(struct z3_translation *translation);

Z3_ast z3_input(Z3_context context, uint32_t index);
