// Drops a schedule that comes to a state which another has reached. This is why nothing is lost.
//
// Flips. The dropped schedule's later moves might have raced with its earlier ones. So at each of
// its points whose move could race with anything, every thread is taken. Each point of the search
// then has either the usual source set, or all threads, or one move that commutes with all that
// may follow. None of that depends on how the point was reached, or on when and in which process
// the search below it is done. So a state stands for others from the moment that it is reached.
//
// Races. Two schedules leave different accesses unordered. But each access races or not by itself,
// and no race changes what the threads do. So a state is dropped only if each of its accesses was
// there in some earlier visit, with no more threads and objects ordered after it.
//
// Sleep sets and spurious events. That visit must have had no other thread asleep, and no fewer
// spurious events left. What makes a loop count as a spin is a part of the state.
//
// Cycles. A state is dropped only for one that took at least as many moves. So no state stands for
// its own future, and threads that never end are not mistaken for threads that are safe.
//
// Addresses. States are alike whatever addresses their newer objects have. The first step of the
// user's code that orders such addresses or computes with them is met in either state, and the
// search then starts again with no cache.
//
// A bound on preemptions makes the search from a point depend on the way there, so it has no cache.
#include "exec/tracing/coverage.h"
#include "features/threads/fingerprint.h"

enum {
  FIRST_FLIPS = 16,       // before which a search is too small to gain
  FIRST_CREDIT = 1 << 21, // in the fingerprints' work
  EFFORT_PER_WORK = 64,   // it may spend a small share of the run's effort
  VISITS_PER_HIT = 64,    // and what a dropped schedule is taken to have saved
  MOST_FACTS = 1 << 22,   // after which it starts again, empty
};

#define HAD_SPURIOUS (UINT64_C(1) << 63)

// The facts that one visit was the first to have, in the order of their subjects.
struct visit {
  uint32_t first, count;
  uint32_t earlier; // the last visit to the same state before it, plus 1; or 0
};

struct state_cache {
  struct fingerprint print;
  struct map states; // from a digest, to its last visit plus 1
  VECTOR(struct visit) visits;
  VECTOR(struct state_fact) facts;
  uint64_t saved;
};

void state_cache_free(struct exec *exec) {
  struct state_cache *cache = thread_search_of(exec)->cache;
  if (!cache)
    return;
  map_free(&cache->print.names);
  map_free(&cache->print.own_objects);
  VECTOR_FREE(cache->print.conditions);
  map_free(&cache->print.holder_bits);
  VECTOR_FREE(cache->print.named);
  VECTOR_FREE(cache->print.facts);
  VECTOR_FREE(cache->print.holders);
  map_free(&cache->states);
  VECTOR_FREE(cache->visits);
  VECTOR_FREE(cache->facts);
  free(cache);
  thread_search_of(exec)->cache = NULL;
}

// The threads that races link with that one.
static thread_set group_of(const struct thread_search *search, uint32_t thread) {
  thread_set group = thread_bit(thread);
  for (thread_set done = 0; done != group;) {
    uint32_t next = first_thread(group & ~done);
    done |= thread_bit(next);
    group |= search->rivals[next];
  }
  return group;
}

// Taking every thread at a point also interleaves groups of threads that never meet, which flips
// leave alone. This is about how many times as many states that makes, apart from the largest.
static uint64_t needless_interleavings(const struct exec *exec) {
  const struct thread_search *search = thread_search_of(exec);
  uint64_t product = 1, largest = 1;
  for (thread_set rest = width_mask(running_threads(exec)->count); rest;) {
    thread_set group = group_of(search, first_thread(rest));
    uint64_t states = 1;
    for (rest &= ~group; group; group &= group - 1)
      states += search->most_moves[first_thread(group)];
    product = min_u64(product * min_u64(states, largest), UINT32_MAX);
    largest = max_u64(states, largest);
  }
  return product;
}

static bool is_insisted(const struct exec *exec) {
  const struct reduce_options *reduce = &feature_options(exec)->reduce;
  return reduce->state_cache == POLICY_INSISTED || reduce->symmetry == POLICY_INSISTED;
}

static bool may_reduce(struct exec *exec) {
  const struct feature_options *options = feature_options(exec);
  return (options->reduce.state_cache || twins_are_alike(exec)) && !options->bounds_preemptions &&
         !options->proof && !feature_listens(exec, FEATURE_diff) &&
         !feature_listens(exec, FEATURE_interrupt_points) &&
         !running_threads(exec)->calls.are_points &&
         !map_find(&running_threads(exec)->epoch->racy, KEY_OF_ADDRESSES);
}

static bool may_be_newer(const struct epoch *epoch, uint64_t origin) {
  return origin == ORIGIN_MIXED ||
         (origin_names_object(origin) && !memory_find(&epoch->root->state->memory, origin));
}

void state_cache_note_address(struct exec *exec, uint64_t a, uint64_t b) {
  const struct threads *threads = running_threads(exec);
  if (threads && threads->epoch->root && !exec->thread->frame->function->in_runtime &&
      may_reduce(exec) && (may_be_newer(threads->epoch, a) || may_be_newer(threads->epoch, b)))
    epoch_widen_by(exec, KEY_OF_ADDRESSES);
}

void state_cache_give_up(struct exec *exec) {
  if (may_reduce(exec))
    epoch_widen_by(exec, KEY_OF_ADDRESSES);
}

bool reductions_are_on(struct exec *exec) {
  if (!may_reduce(exec) || running_threads(exec)->count > MOST_CACHED_THREADS)
    return false;
  return is_insisted(exec) || exec->counters->flips >= FIRST_FLIPS * needless_interleavings(exec);
}

static bool fact_covers(const struct state_fact *old, const struct state_fact *fact) {
  return !(old->holders & ~fact->holders) && !(old->asleep & ~fact->asleep) &&
         old->length >= fact->length;
}

static int compare_subjects(const void *a, const void *b) {
  uint64_t left = ((const struct state_fact *)a)->subject,
           right = ((const struct state_fact *)b)->subject;
  return (left > right) - (left < right);
}

// Takes those that the visit covers out of the fingerprint's facts.
static void strike_covered(struct state_cache *cache, const struct visit *visit) {
  const struct state_fact *old = cache->facts.at + visit->first, *end = old + visit->count;
  size_t kept = 0;
  VECTOR_EACH (fact, cache->print.facts) {
    while (old < end && old->subject < fact->subject)
      old++;
    bool is_covered = false;
    for (const struct state_fact *at = old; at < end && at->subject == fact->subject; at++)
      is_covered |= fact_covers(at, fact);
    if (!is_covered)
      cache->print.facts.at[kept++] = *fact;
  }
  cache->print.work += visit->count + cache->print.facts.count;
  cache->print.facts.count = kept;
}

static void list_facts(struct fingerprint *print) {
  const struct threads *threads = running_threads(print->exec);
  uint32_t asleep = 0;
  for (thread_set rest = threads->asleep; rest; rest &= rest - 1)
    asleep |= 1U << print->positions[first_thread(rest)];
  print->facts.count = 0;
  VECTOR_PUSH(print->facts, (struct state_fact){.length = threads->moves->length});
  fingerprint_add_accesses(print);
  VECTOR_EACH (fact, print->facts) {
    fact->asleep = asleep;
    fact->holders |= threads->spurious ? HAD_SPURIOUS : 0;
  }
  qsort(print->facts.at, print->facts.count, sizeof *print->facts.at, compare_subjects);
}

// False if the state has nothing new.
static bool remember(struct state_cache *cache) {
  uint64_t *last = map_slot(&cache->states, cache->print.digest | 1);
  for (uint64_t at = *last; at && cache->print.facts.count; at = cache->visits.at[at - 1].earlier)
    strike_covered(cache, &cache->visits.at[at - 1]);
  if (!cache->print.facts.count)
    return false;
  VECTOR_PUSH(cache->visits, (struct visit){(uint32_t)cache->facts.count,
                                            (uint32_t)cache->print.facts.count, (uint32_t)*last});
  *last = cache->visits.count;
  VECTOR_EACH (fact, cache->print.facts)
    VECTOR_PUSH(cache->facts, *fact);
  return true;
}

thread_set state_cache_visit(struct exec *exec, thread_set awake) {
  const struct state *state = exec->state;
  struct state_cache **place = &thread_search_of(exec)->cache;
  struct state_cache *cache = *place = *place ? *place : xcalloc(1, sizeof **place);
  struct fingerprint *print = &cache->print;
  uint64_t work = print->work,
           credit = FIRST_CREDIT + counters_effort(exec->counters) / EFFORT_PER_WORK + cache->saved;
  if ((work > credit && !is_insisted(exec)) || state->past.script || exec->nesting ||
      seeding_of(exec, state)->seed ||
      state_is(state, STATE_NO_FORKS | STATE_SUPPOSING | STATE_HAS_STRAYS))
    return awake;
  if (cache->facts.count > MOST_FACTS) {
    map_clear(&cache->states);
    cache->facts.count = cache->visits.count = 0;
  }
  print->exec = exec;
  fingerprint_take(print);
  list_facts(print);
  if (print->is_incomplete)
    return awake;
  thread_set needed = awake;
  // Only a path that gets to its end has a test.
  if (feature_options(exec)->reduce.state_cache && !remember(cache) &&
      !coverage_needs_test(exec, state)) {
    exec->counters->cached_schedules++;
    needed = 0;
  } else {
    needed &= ~mirrored_threads(print, awake);
    exec->counters->mirrored_schedules += (uint64_t)__builtin_popcountll(awake & ~needed);
  }
  cache->saved += needed != awake ? VISITS_PER_HIT * (print->work - work) : 0;
  return needed;
}
