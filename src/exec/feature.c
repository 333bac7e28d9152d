#include "exec/feature.h"

#include "exec/executor.h"
#include "exec/interpreter/handlers.h"

#include <assert.h>
#include <string.h>

static size_t aligned(size_t size) { return (size + sizeof(void *) - 1) & -sizeof(void *); }

// A listener is nothing but functions, so it is filled as an array of them.
typedef void (*handler)(void);
enum { HANDLERS = sizeof(struct listener) / sizeof(handler) };

static void list_listeners(struct features *features) {
  handler table[MOST_FEATURES + 1][HANDLERS] = {0};
  unsigned counts[HANDLERS] = {0};
  for (uint32_t rest = features->listening; rest; rest &= rest - 1) {
    const struct feature *feature = features->rows[__builtin_ctz(rest)];
    struct listener own = {feature->part.copy, feature->part.release, feature->on};
    handler handlers[HANDLERS];
    memcpy((void *)handlers, &own, sizeof own);
    for (unsigned i = 0; i < HANDLERS; i++)
      if (handlers[i])
        table[counts[i]++][i] = handlers[i];
  }
  memcpy(features->listeners, (const void *)table, sizeof table);
}

void feature_listen(struct exec *exec, unsigned row, bool listens) {
  if ((exec->features.listening >> row & 1) == listens)
    return;
  exec->features.listening ^= 1U << row;
  list_listeners(&exec->features);
}

void features_start(struct exec *exec) {
  struct features *features = &exec->features;
  features->state_bytes = sizeof(struct state) + aligned(exec->options.owner_bytes);
  FEATURES_EACH (feature, exec) {
    assert(features->count < MOST_FEATURES);
    features->own[features->count] = xcalloc(1, feature->size + 1);
    features->offsets[features->count++] = (uint16_t)features->state_bytes;
    features->state_bytes += aligned(feature->part.size);
  }
  unsigned row = 0;
  FEATURES_EACH (feature, exec)
    features->listening |= (uint32_t)(feature->start && feature->start(exec)) << row++;
  list_listeners(features);
}

void features_free(struct exec *exec) {
  FEATURES_EACH (feature, exec)
    if (feature->free)
      feature->free(exec);
  for (unsigned row = 0; row < exec->features.count; row++)
    free(exec->features.own[row]);
}

void features_save(struct exec *exec, byte_vector *out) {
  FEATURES_EACH (feature, exec)
    if (feature->save) {
      wire_put_text(out, feature->name);
      feature->save(exec, out);
    }
  wire_put_text(out, NULL);
}

void features_add(struct exec *exec, struct wire *wire) {
  for (const char *name; (name = wire_get_optional(wire));) {
    const struct feature *const *row = exec->features.rows;
    while (*row && strcmp((*row)->name, name) != 0)
      row++;
    if (*row && (*row)->add)
      (*row)->add(exec, wire);
    else
      wire_fail(wire);
  }
}

bool parts_always_agree(struct exec *exec, const struct state *a, const struct state *b) {
  (void)exec, (void)a, (void)b;
  return true;
}

bool parts_agree(struct exec *exec, const struct state *a, const struct state *b) {
  for (unsigned row = 0; row < exec->features.count; row++) {
    const struct part_operations *part = &exec->features.rows[row]->part;
    if (part->agree ? !part->agree(exec, a, b)
                    : part->size && memcmp(state_part(exec, a, row), state_part(exec, b, row),
                                           part->size) != 0)
      return false;
  }
  return true;
}

void parts_merge(struct exec *exec, struct state *kept, const struct state *other) {
  FEATURES_EACH (feature, exec)
    if (feature->part.merge)
      feature->part.merge(exec, kept, other);
}
