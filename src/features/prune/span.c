#include "features/prune/span.h"

#include "exec/copy.h"

enum {
  MOST_KEPT = 1 << 15,
  EXACT_ACCESSES = 16, // to a page in one span; after these, all of it counts as read
  INSISTED_CREDIT = 3 << 19,
  EFFORT_PER_COST = 40,
};

// It spends a small share of the effort, and what it has saved.
int64_t prune_credit(const struct exec *exec) {
  const struct pruner *pruner = pruner_of(exec);
  uint64_t first =
      feature_options(exec)->reduce.prune == POLICY_INSISTED ? INSISTED_CREDIT : FIRST_CREDIT;
  return (int64_t)(first + counters_effort(exec->counters) / EFFORT_PER_COST + pruner->saved) -
         (int64_t)pruner->spent;
}

static struct span *span_new(struct exec *exec, struct span *parent) {
  struct span *span = pool_take(exec->pool, sizeof *span);
  *span = (struct span){.references = 1, .parent = parent};
  return span;
}

static void span_free(struct exec *exec, struct span *span) {
  if (span->start)
    exec_release(exec, span->start);
  footprint_free(&span->footprint);
  pool_give(exec->pool, span, sizeof *span);
}

static void spoil(struct exec *exec, struct span *span) {
  for (; span && !span->is_spoilt; span = span->parent) {
    span->is_spoilt = true;
    footprint_free(&span->footprint);
    if (span->start)
      exec_release(exec, span->start);
    span->start = NULL;
  }
}

static void keep(struct exec *exec, struct span *span) {
  struct pruner *pruner = pruner_of(exec);
  if (pruner->kept.count == MOST_KEPT)
    spans_forget(exec);
  uint64_t *newest = map_slot(&pruner->buckets, span->key);
  span->older = (struct span *)*newest;
  *newest = (uintptr_t)span;
  VECTOR_PUSH(pruner->kept, span);
}

// What was made after the start is the same for any state that agrees on the rest.
static void drop_later_objects(struct span *span) {
  struct footprint *footprint = &span->footprint;
  size_t kept = 0;
  VECTOR_EACH (page, footprint->pages)
    if (memory_find(&span->start->memory, page->origin))
      footprint->pages.at[kept++] = *page;
  footprint->pages.count = kept;
  map_free(&footprint->numbers);
}

void span_hand_up(struct exec *exec, const struct span *span, struct span *parent) {
  if (!parent || parent->is_spoilt)
    return;
  footprint_follow(&parent->footprint, &span->footprint);
  parent->has_leak_check |= span->has_leak_check;
  parent->effort = add_effort(parent->effort, span->effort);
  pruner_of(exec)->spent += PAGE_COST * span->footprint.pages.count;
}

static void span_release(struct exec *exec, struct span *span) {
  for (struct span *parent; span && !--span->references; span = parent) {
    parent = span->parent;
    if (span->start)
      drop_later_objects(span);
    span_hand_up(exec, span, parent);
    if (span->start)
      keep(exec, span);
    else
      span_free(exec, span);
  }
}

static void charge(struct exec *exec, struct span *span) {
  uint64_t effort = counters_effort(exec->counters);
  if (span)
    span->effort = add_effort(span->effort, effort - pruner_of(exec)->effort);
  pruner_of(exec)->effort = effort;
}

static bool is_constant(const struct object *object) {
  return object->read_only && origin_site(object->origin);
}

static bool track(void *context, const struct object *object, uint64_t offset, uint64_t count,
                  enum touch touch) {
  struct exec *exec = context;
  struct span **span = span_of(exec, exec->state);
  if (!*span || is_constant(object))
    return true;
  pruner_of(exec)->spent += TOUCH_COST + count / 4;
  if (touch == TOUCH_WINDOW) {
    if (prune_credit(exec) < 0) {
      span_spoil(exec);
      return true;
    }
    if (++footprint_page(&(*span)->footprint, object->origin, offset)->accesses < EXACT_ACCESSES)
      return false;
  }
  // A write in a region may be undone by a merge, and one in a shared span is not the others'.
  if (touch == TOUCH_WRITE && exec->nesting)
    count = 0;
  else if (touch == TOUCH_WRITE && (*span)->references > 1)
    *span = span_new(exec, *span);
  footprint_add(&(*span)->footprint, object->origin, offset, count, touch);
  return true;
}

void span_follow(struct exec *exec) {
  struct span **span = span_of(exec, exec->state);
  charge(exec, NULL);
  if (*span && (*span)->is_spoilt) {
    span_release(exec, *span);
    *span = NULL;
  }
  exec->pager.tracker = (struct tracker){*span ? track : NULL, exec};
}

void span_pause(struct exec *exec) { charge(exec, *span_of(exec, exec->state)); }

void span_spoil(struct exec *exec) {
  if (!*span_of(exec, exec->state))
    return;
  spoil(exec, *span_of(exec, exec->state));
  span_follow(exec);
}

void span_leave(struct exec *exec, struct state *state) {
  if (!state->ending || state->ending == ENDING_LOST)
    spoil(exec, *span_of(exec, state));
  span_release(exec, *span_of(exec, state));
}

void spans_forget(struct exec *exec) {
  struct pruner *pruner = pruner_of(exec);
  VECTOR_EACH (span, pruner->kept)
    span_free(exec, *span);
  VECTOR_FREE(pruner->kept);
  map_free(&pruner->buckets);
}

void spans_mark_kept(struct exec *exec, struct map *seen) {
  VECTOR_EACH (span, pruner_of(exec)->kept)
    exec_mark(exec, seen, (*span)->start);
}

void spans_mark(struct exec *exec, struct map *seen, const struct state *state) {
  for (const struct span *span = *span_of(exec, state);
       span && first_visit(seen, span, span->references); span = span->parent)
    if (span->start)
      exec_mark(exec, seen, span->start);
}

void span_start(struct exec *exec, uint64_t key, struct path *path, size_t first_fork) {
  struct state *state = exec->state;
  struct span *parent = *span_of(exec, state);
  if (parent && parent->is_spoilt)
    return;
  charge(exec, parent);
  struct span *span = *span_of(exec, state) = span_new(exec, parent);
  span->key = key;
  span->start = exec_snapshot(exec, state, path_share(path));
  state_thread(span->start)->next = exec->at;
  for (size_t i = first_fork; i < exec->forks->count; i++) {
    span_release(exec, *span_of(exec, exec->forks->at[i]));
    *span_of(exec, exec->forks->at[i]) = span;
    span->references++;
  }
  pruner_of(exec)->spent += SPAN_COST;
  pager_close_all(&exec->pager);
  span_follow(exec);
}
