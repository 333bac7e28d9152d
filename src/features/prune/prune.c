// RWset pruning, after Boonstoppel, Cadar and Engler.
//
// A span that starts at a branch keeps the state that was there. A later state that agrees with
// that one on all that the span read, and whose constraints on those values are no weaker, can do
// nothing new.
#include "exec/compare.h"
#include "features/driver/promise.h"
#include "features/merge/merge.h"
#include "features/prune/span.h"
#include "solver/two_paths.h"

enum {
  MOST_COMPARED = 24,
  MISSES_PER_REST = 64, // at one branch, whose rests double up to 2^LONGEST_REST visits
  LONGEST_REST = 12,
  HOPE = 1 << 15, // in counted effort
};

static void note_terms(struct exec *exec, term_t term, term_t shadow) {
  u32_vector *terms = &pruner_of(exec)->terms;
  if (!terms->count || VECTOR_LAST(*terms) != term)
    VECTOR_PUSH(*terms, term);
  if (shadow)
    VECTOR_PUSH(*terms, shadow);
}

// It also leaves the terms of the live registers in the working space.
static uint64_t hash_frames(struct exec *exec) {
  uint64_t hash = 0;
  const struct instruction *next = exec->at;
  pruner_of(exec)->terms.count = 0;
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
    pruner_of(exec)->spent += PAGE_COST + REGISTER_COST * frame->function->registers;
  }
  return hash | 1;
}

static bool page_agrees(struct exec *exec, const struct page_print *print,
                        const struct memory *earlier) {
  const struct object *old = memory_find(earlier, print->origin);
  const struct object *object = memory_find(&exec->state->memory, print->origin);
  pruner_of(exec)->spent += PAGE_COST;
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
    pruner_of(exec)->spent += REGISTER_COST;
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
  pruner_of(exec)->spent += CONSTRAINTS_COST + (uint64_t)PAGE_COST * pruner_of(exec)->terms.count;
  return states_go_on_alike(exec, state, start) &&
         frames_agree(exec, exec->thread, state_thread(start), NULL, NULL) &&
         (!span->has_leak_check || memories_have_same_blocks(&state->memory, &start->memory)) &&
         path_is_narrower(exec->solver, state->path, start->path, &pruner_of(exec)->terms);
}

static struct span *find_cover(struct exec *exec, uint64_t key) {
  size_t register_terms = pruner_of(exec)->terms.count;
  struct span *span = (struct span *)map_get(&pruner_of(exec)->buckets, key);
  for (unsigned compared = 0; span && compared < MOST_COMPARED; span = span->older, compared++) {
    pruner_of(exec)->terms.count = register_terms;
    pruner_of(exec)->spent += CANDIDATE_COST;
    if (is_covered_by(exec, span))
      return span;
  }
  return NULL;
}

// Ends the state if an earlier one has done all that it could do. Otherwise `*key` is set if this
// place is worth remembering.
static bool prune_check(struct exec *exec, uint64_t *key) {
  struct state *state = exec->state;
  struct pruner *pruner = pruner_of(exec);
  struct backoff *backoff = &pruner_of(exec)->backoffs[exec_index(exec, exec->at)];
  // Tracking is dropped when the credit is gone, so it starts again only with some in hand.
  if (prune_credit(exec) < (*span_of(exec, state) ? 0 : FIRST_CREDIT / 2) ||
      !backoff_is_due(backoff))
    return true;
  *key = hash_frames(exec);
  struct span *cover = find_cover(exec, *key);
  if (!cover) {
    if (++backoff->misses % MISSES_PER_REST == 0)
      backoff->rest = (uint16_t)(1U << (backoff->failures += backoff->failures < LONGEST_REST));
    return true;
  }
  *backoff = (struct backoff){0};
  *key = 0;
  // Only a path that gets to its end has a test, or reports a stray pointer.
  if (state_is(state, STATE_HAS_STRAYS) || coverage_needs_test(exec, state) ||
      merge_has_untested(exec, state))
    return true;
  span_hand_up(exec, cover, *span_of(exec, state));
  // The first savings are the smallest, since subtrees finish from the bottom up.
  bool is_named = feature_options(exec)->reduce.prune == POLICY_INSISTED;
  pruner->saved = add_effort(pruner->saved, is_named ? 4 * cover->effort + HOPE : cover->effort);
  exec->counters->pruned++;
  return exec_end(exec, ENDING_DROPPED);
}

static bool check_branch(struct exec *exec, struct value subject) {
  (void)subject;
  struct pruner *pruner = pruner_of(exec);
  const struct state *state = exec->state;
  pruner->key = 0;
  if (!policy_is_awake(exec, feature_options(exec)->reduce.prune) || exec->nesting ||
      keeper_of(exec) || state->past.script || !state_is_ordinary(state))
    return true;
  return prune_check(exec, &pruner->key);
}

static void keep_path(struct exec *exec) {
  pruner_of(exec)->before = pruner_of(exec)->key ? path_share(exec->state->path) : NULL;
}

static void remember_branch(struct exec *exec, size_t first_fork) {
  struct pruner *pruner = pruner_of(exec);
  if (pruner->key && exec->forks->count > first_fork)
    span_start(exec, pruner->key, pruner->before, first_fork);
  path_release(exec->solver, pruner->before);
}

// That goes for a span that was about to start at this branch, too.
static void spoil_spans(struct exec *exec) {
  pruner_of(exec)->key = 0;
  span_spoil(exec);
}

static void note_leak_check(struct exec *exec) {
  if (*span_of(exec, exec->state))
    (*span_of(exec, exec->state))->has_leak_check = true;
}

static void copy_part(struct exec *exec, struct state *copy, struct state *original,
                      enum copy_kind kind) {
  tree_retain(*span_of(exec, copy) = kind == COPY_FORK ? *span_of(exec, original) : NULL);
}

static bool start(struct exec *exec) {
  pruner_of(exec)->backoffs = exec_instruction_array(exec, sizeof(struct backoff));
  return feature_options(exec)->reduce.prune;
}

static void free_own(struct exec *exec) { VECTOR_FREE(pruner_of(exec)->terms); }

const struct feature prune_feature = {
    .name = "prune",
    .size = sizeof(struct pruner),
    .start = start,
    .free = free_own,
    .mark = spans_mark_kept,
    .shrink = spans_forget,
    .part = {sizeof(struct span *), copy_part, span_leave, spans_mark, .agree = parts_always_agree},
    .on = {.resumes = span_follow,
           .leaves = span_pause,
           .branch = check_branch,
           .branching = keep_path,
           .branched = remember_branch,
           .hidden_read = spoil_spans,
           .checks_leaks = note_leak_check},
};
