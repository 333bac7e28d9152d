#include "term/substitute.h"

#include "term/float.h"

term_t term_like(struct terms *terms, const struct term_node *node, const term_t *children) {
  switch (node->op) {
  case TERM_EXTRACT: return term_extract(terms, children[0], node_extract_low(node), node->width);
  case TERM_CONCAT: return term_concat(terms, children[0], children[1]);
  case TERM_ITE: return term_ite(terms, children[0], children[1], children[2]);
  case TERM_NOT:
  case TERM_FSQRT: return term_unary(terms, node->op, children[0]);
  case TERM_FLOAT_ROUNDED:
  case TERM_FLOAT_EXCEPTIONS:
    return term_float(terms, node->op, float_operation_unpack(node->detail), children[0],
                      children[1]);
  case TERM_TABLE: return term_table(terms, children + 1, node_table_count(node), children[0]);
  default:
    return node->arity == 2 ? term_binary(terms, node->op, children[0], children[1])
                            : term_convert(terms, node->op, children[0], node->width);
  }
}

static bool has_result(void *results, term_t term) { return map_find(results, term); }

term_t term_substitute(struct substitution *substitution, term_t term) {
  struct terms *terms = substitution->terms;
  struct map *results = &substitution->results;
  VECTOR_PUSH(substitution->stack, term);
  for (term_t next; (next = term_walk_next(terms, &substitution->stack, has_result, results));) {
    const struct term_node *node = term_node(terms, next);
    bool changed = false;
    substitution->children.count = 0;
    for (uint32_t i = 0; i < node_child_count(node); i++) {
      VECTOR_PUSH(substitution->children, (term_t)map_get(results, node_children(node)[i]));
      changed |= VECTOR_LAST(substitution->children) != node_children(node)[i];
    }
    map_put(results, next, changed ? term_like(terms, node, substitution->children.at) : next);
  }
  return (term_t)map_get(results, term);
}

void substitution_free(struct substitution *substitution) {
  map_free(&substitution->results);
  VECTOR_FREE(substitution->stack);
  VECTOR_FREE(substitution->children);
}
