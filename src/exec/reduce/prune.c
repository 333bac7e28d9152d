// RWset pruning, after Boonstoppel, Cadar and Engler.
//
// A span is a stretch of the execution tree. It finishes when the last state in or below it has
// ended, and then knows what was read from its start on. One that starts at a branch keeps the
// state that was there. A later state that agrees with that one on all that was read, and whose
// constraints on those values are no weaker, can do nothing new.
#include "exec/reduce/compare.h"
#include "exec/reduce/footprint.h"
#include "solver/two_paths.h"

enum {
  MOST_KEPT = 1 << 15,
  MOST_COMPARED = 24,
  MISSES_PER_REST = 64, // at one branch, whose rests double up to 2^LONGEST_REST visits
  LONGEST_REST = 12,
  EXACT_ACCESSES = 16, // to a page in one span; after these, all of it counts as read
  // Costs, in counted effort.
  TOUCH_COST = 24,
  PAGE_COST = 16,
  REGISTER_COST = 4,
  CANDIDATE_COST = 96,
  CONSTRAINTS_COST = 512,
  SPAN_COST = 1536,
  FIRST_CREDIT = 1 << 19,
  INSISTED_CREDIT = 3 << 19,
  HOPE = 1 << 15,
  EFFORT_PER_COST = 40,
};

struct span {
  uint32_t references; // from states and from spans below it
  bool is_spoilt, has_leak_check;
  struct span *parent;
  struct span *older; // that finished with the same key
  struct state *start;
  uint64_t key, effort;
  struct footprint footprint;
};

static uint64_t add_effort(uint64_t a, uint64_t b) { return min_u64(a + b, UINT64_C(1) << 60); }

// It spends a small share of the effort, and what it has saved.
static int64_t credit(const struct exec *exec) {
  const struct pruner *pruner = &exec->reducer.pruner;
  uint64_t first = exec->options.reduce.prune == POLICY_INSISTED ? INSISTED_CREDIT : FIRST_CREDIT;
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
  struct pruner *pruner = &exec->reducer.pruner;
  if (pruner->kept.count == MOST_KEPT)
    prune_forget(exec);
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

static void hand_up(struct exec *exec, const struct span *span, struct span *parent) {
  if (!parent || parent->is_spoilt)
    return;
  footprint_follow(&parent->footprint, &span->footprint);
  parent->has_leak_check |= span->has_leak_check;
  parent->effort = add_effort(parent->effort, span->effort);
  exec->reducer.pruner.spent += PAGE_COST * span->footprint.pages.count;
}

static void span_release(struct exec *exec, struct span *span) {
  for (struct span *parent; span && !--span->references; span = parent) {
    parent = span->parent;
    if (span->start)
      drop_later_objects(span);
    hand_up(exec, span, parent);
    if (span->start)
      keep(exec, span);
    else
      span_free(exec, span);
  }
}

static void charge(struct exec *exec, struct span *span) {
  uint64_t effort = counters_effort(exec->counters);
  if (span)
    span->effort = add_effort(span->effort, effort - exec->reducer.pruner.effort);
  exec->reducer.pruner.effort = effort;
}

static bool is_constant(const struct object *object) {
  return object->read_only && origin_site(object->origin);
}

static bool track(void *context, const struct object *object, uint64_t offset, uint64_t count,
                  enum touch touch) {
  struct exec *exec = context;
  struct span **span = &exec->state->reduced.span;
  if (is_constant(object))
    return true;
  exec->reducer.pruner.spent += TOUCH_COST + count / 4;
  if (touch == TOUCH_WINDOW) {
    if (credit(exec) < 0) {
      prune_spoil(exec);
      return true;
    }
    if (++footprint_page(&(*span)->footprint, object->origin, offset)->accesses < EXACT_ACCESSES)
      return false;
  }
  // A write in a region may be undone by a merge, and one in a shared span is not the others'.
  if (touch == TOUCH_WRITE && exec->reducer.depth)
    count = 0;
  else if (touch == TOUCH_WRITE && (*span)->references > 1)
    *span = span_new(exec, *span);
  footprint_add(&(*span)->footprint, object->origin, offset, count, touch);
  return true;
}

void prune_follow(struct exec *exec) {
  struct span **span = &exec->state->reduced.span;
  if (exec->reducer.recording) {
    summary_follow(exec);
    return;
  }
  charge(exec, NULL);
  if (*span && (*span)->is_spoilt) {
    span_release(exec, *span);
    *span = NULL;
  }
  exec->pager.tracker = (struct tracker){*span ? track : NULL, exec};
}

void prune_pause(struct exec *exec) {
  charge(exec, exec->state->reduced.span);
  pager_untrack(&exec->pager);
}

void prune_spoil(struct exec *exec) {
  if (!exec->state->reduced.span)
    return;
  spoil(exec, exec->state->reduced.span);
  prune_follow(exec);
}

void prune_note_leak_check(struct exec *exec) {
  if (exec->state->reduced.span)
    exec->state->reduced.span->has_leak_check = true;
}

void prune_leave(struct exec *exec, struct state *state) {
  if (!state->ending || state->ending == ENDING_LOST)
    spoil(exec, state->reduced.span);
  span_release(exec, state->reduced.span);
}

void prune_forget(struct exec *exec) {
  struct pruner *pruner = &exec->reducer.pruner;
  VECTOR_EACH (span, pruner->kept)
    span_free(exec, *span);
  VECTOR_FREE(pruner->kept);
  map_free(&pruner->buckets);
}

void prune_mark_kept(struct exec *exec, struct map *seen) {
  VECTOR_EACH (span, exec->reducer.pruner.kept)
    state_mark(exec->terms, exec->solver, seen, (*span)->start);
}

void prune_mark(struct exec *exec, struct map *seen, const struct span *span) {
  for (; span && first_visit(seen, span, span->references); span = span->parent)
    if (span->start)
      state_mark(exec->terms, exec->solver, seen, span->start);
}

static void note_terms(struct exec *exec, term_t term, term_t shadow) {
  u32_vector *terms = &exec->reducer.terms;
  if (!terms->count || VECTOR_LAST(*terms) != term)
    VECTOR_PUSH(*terms, term);
  if (shadow)
    VECTOR_PUSH(*terms, shadow);
}

// It also leaves the terms of the live registers in the working space.
static uint64_t hash_frames(struct exec *exec) {
  uint64_t hash = 0;
  const struct instruction *next = exec->at;
  exec->reducer.terms.count = 0;
  for (const struct frame *frame = exec->thread->frame; frame;
       next = frame->call, frame = frame->caller) {
    struct live live = live_in_frame(exec, frame, next, frame != exec->thread->frame);
    hash = hash_u64(hash + live.next);
    for (uint32_t i = 0; i < frame->function->registers; i++) {
      struct value value = frame->registers[i];
      if (!live_has(exec, &live, i))
        continue;
      hash = hash_u64(hash + value.bits) + value.tag;
      if (value_is_term(value))
        note_terms(exec, value.term, value.shadow);
    }
    exec->reducer.pruner.spent += PAGE_COST + REGISTER_COST * frame->function->registers;
  }
  return hash | 1;
}

static bool page_agrees(struct exec *exec, const struct page_print *print,
                        const struct memory *earlier) {
  const struct object *old = memory_find(earlier, print->origin);
  const struct object *object = memory_find(&exec->state->memory, print->origin);
  exec->reducer.pruner.spent += PAGE_COST;
  if (!objects_are_alike(old, object))
    return false;
  if (old->dead || print->offset >= old->size)
    return true;
  const struct page *a = page_at(&exec->pager, old, print->offset);
  const struct page *b = page_at(&exec->pager, object, print->offset);
  if (old->size_term)
    note_terms(exec, old->size_term, TERM_NONE);
  if (a == b && !a->cells)
    return true;
  READ_BYTES_EACH(byte, print) {
    if (print->offset + byte >= old->size)
      break;
    exec->reducer.pruner.spent += REGISTER_COST;
    if (!page_bytes_are_same(a, byte, b, byte))
      return false;
    if (page_states(a)[byte] & BYTE_TERM)
      note_terms(exec, a->cells[byte].term, a->cells[byte].unset);
  }
  return true;
}

static bool is_covered_by(struct exec *exec, struct span *span) {
  const struct state *state = exec->state, *start = span->start;
  // The page that differs is the likeliest to differ next time too, so it is moved to the front.
  VECTOR_EACH (print, span->footprint.pages)
    if (!page_agrees(exec, print, &start->memory)) {
      struct page_print first = span->footprint.pages.at[0];
      span->footprint.pages.at[0] = *print;
      *print = first;
      return false;
    }
  exec->reducer.pruner.spent += CONSTRAINTS_COST + (uint64_t)PAGE_COST * exec->reducer.terms.count;
  return state->forking_off == start->forking_off && state->serials == start->serials &&
         state->reduced.awaits_signal == start->reduced.awaits_signal &&
         frames_agree(exec, exec->thread, state_thread(start), NULL, NULL) &&
         (!span->has_leak_check || memories_have_same_blocks(&state->memory, &start->memory)) &&
         path_is_narrower(exec->solver, state->path, start->path, &exec->reducer.terms);
}

static struct span *find_cover(struct exec *exec, uint64_t key) {
  size_t register_terms = exec->reducer.terms.count;
  struct span *span = (struct span *)map_get(&exec->reducer.pruner.buckets, key);
  for (unsigned compared = 0; span && compared < MOST_COMPARED; span = span->older, compared++) {
    exec->reducer.terms.count = register_terms;
    exec->reducer.pruner.spent += CANDIDATE_COST;
    if (is_covered_by(exec, span))
      return span;
  }
  return NULL;
}

bool prune_check(struct exec *exec, uint64_t *key) {
  struct state *state = exec->state;
  struct pruner *pruner = &exec->reducer.pruner;
  struct record *record = &exec->reducer.prune_records[exec_index(exec, exec->at)];
  // Tracking is dropped when the credit is gone, so it starts again only with some in hand.
  if (credit(exec) < (state->reduced.span ? 0 : FIRST_CREDIT / 2) || !record_is_due(record))
    return true;
  *key = hash_frames(exec);
  struct span *cover = find_cover(exec, *key);
  if (!cover) {
    if (++record->misses % MISSES_PER_REST == 0)
      record->rest = (uint16_t)(1U << (record->failures += record->failures < LONGEST_REST));
    return true;
  }
  *record = (struct record){0};
  *key = 0;
  // Only a path that gets to its end has a test, or reports a stray pointer.
  if (state->has_strays || coverage_needs_test(exec, state) || coverage_has_untested(exec, state))
    return true;
  hand_up(exec, cover, state->reduced.span);
  // The first savings are the smallest, since subtrees finish from the bottom up.
  bool is_insisted = exec->options.reduce.prune == POLICY_INSISTED;
  pruner->saved = add_effort(pruner->saved, is_insisted ? 4 * cover->effort + HOPE : cover->effort);
  exec->counters->pruned++;
  return exec_end(exec, ENDING_DROPPED);
}

void prune_remember(struct exec *exec, uint64_t key, struct path *path, size_t first_fork) {
  struct state *state = exec->state;
  struct span *parent = state->reduced.span;
  if (parent && parent->is_spoilt)
    return;
  charge(exec, parent);
  struct span *span = state->reduced.span = span_new(exec, parent);
  span->key = key;
  span->start = exec_snapshot(exec, state, path_share(path));
  state_thread(span->start)->next = exec->at;
  for (size_t i = first_fork; i < exec->forks->count; i++) {
    span_release(exec, exec->forks->at[i]->reduced.span);
    exec->forks->at[i]->reduced.span = span;
    span->references++;
  }
  exec->reducer.pruner.spent += SPAN_COST;
  pager_close_all(&exec->pager);
  prune_follow(exec);
}
