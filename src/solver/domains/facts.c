// The persistent table of facts.
#include "solver/domains/facts.h"

enum { MOST_PENDING = (32 / FACT_FAN_BITS + 1) * FACT_FAN };

static struct fact *own(struct pool *pool, struct fact *fact) {
  if (fact->references == 1)
    return fact;
  struct fact *copy = pool_take(pool, sizeof *copy);
  *copy = *fact;
  copy->references = 1;
  fact->references--;
  for (unsigned i = 0; i < FACT_FAN; i++)
    if (copy->children[i])
      copy->children[i]->references++;
  return copy;
}

struct fact *facts_edit(struct pool *pool, struct fact **root, term_t term, unsigned width) {
  struct fact **link = root;
  for (uint32_t route = fact_route(term); *link; route <<= FACT_FAN_BITS) {
    *link = own(pool, *link);
    if ((*link)->term == term)
      return *link;
    link = &(*link)->children[route >> (32 - FACT_FAN_BITS)];
  }
  *link = pool_take(pool, sizeof **link);
  **link = (struct fact){.references = 1, .term = term, .arc = arc_any(width)};
  return *link;
}

void facts_release(struct pool *pool, struct fact *root) {
  if (!root || --root->references)
    return;
  struct fact *pending[MOST_PENDING];
  pending[0] = root;
  for (unsigned count = 1; count;) {
    struct fact *fact = pending[--count];
    for (unsigned i = 0; i < FACT_FAN; i++)
      if (fact->children[i] && !--fact->children[i]->references)
        pending[count++] = fact->children[i];
    pool_give(pool, fact, sizeof *fact);
  }
}

void facts_mark(struct terms *terms, struct fact *root, uint32_t mark) {
  struct fact *pending[MOST_PENDING];
  pending[0] = root;
  for (unsigned count = 1; count;) {
    struct fact *fact = pending[--count];
    if (!fact || fact->mark == mark)
      continue;
    fact->mark = mark;
    term_mark(terms, fact->term);
    for (unsigned i = 0; i < FACT_FAN; i++)
      pending[count++] = fact->children[i];
  }
}
