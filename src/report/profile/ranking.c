#include "report/profile/ranking.h"

#include "base/text.h"

enum { WIDE_CASES = 128, QUERIES_PER_FORK = 4 };
// Counts are scaled to at least this, or the only fork of a run would count as much as its time.
enum { LEAST_SCALE = 100 };

// SymPro's five.
struct statistics {
  uint64_t at[5];
};

// Where a chain of calls, or a cost at the end of one, is shown.
struct position {
  uint32_t path; // its index plus 1, or 0
  const struct stack_entry *at;
  const char *library;
  bool has_user;
};

struct share {
  const struct cost_record *record;
  struct position position;
};

struct builder {
  const struct run_details *details;
  bool unfolded;
  struct ranking *paths;
  struct map path_numbers;
};

static const struct stack_entry no_user = {{"", "", "(start and exit)", 0, 0}, true};

static uint64_t function_key(const struct place *place) {
  return hash_u64(hash_u64((uintptr_t)place->function) + (uintptr_t)place->file);
}

static uint32_t entry_for(struct ranking *ranking, struct map *numbers, uint64_t key,
                          const struct stack_entry *at, uint32_t caller) {
  uint64_t *number = map_slot(numbers, key | 1);
  if (!*number) {
    VECTOR_PUSH(ranking->entries, (struct ranked){.at = *at, .caller = caller});
    *number = ranking->entries.count;
  }
  struct place *first = &ranking->entries.at[*number - 1].at.place;
  if (at->place.line && (at->place.line < first->line || !first->line))
    *first = at->place;
  return (uint32_t)*number;
}

static struct position enter(struct builder *builder, struct position from, uint32_t place) {
  const struct stack_entry *at = &builder->details->places.at[place - 1];
  struct position to = {.at = at, .has_user = from.has_user || !at->in_runtime};
  if (at->in_runtime)
    to.library = from.library ? from.library : from.has_user ? at->place.function : NULL;
  if (at->in_runtime && !builder->unfolded) {
    to.at = from.has_user ? from.at : &no_user;
    to.path = from.path;
    if (to.path)
      return to;
  }
  // The calls that lead to main are left out.
  uint32_t caller = to.has_user == from.has_user ? from.path : 0;
  to.path = entry_for(builder->paths, &builder->path_numbers,
                      hash_u64(function_key(&to.at->place) + caller), to.at, caller);
  return to;
}

static enum cause cause_of(const struct share *share) {
  const struct costs *costs = &share->record->costs;
  enum activity activity = share->record->activity;
  const char *library = share->position.library;
  // The harness forks only to put off a hard question, as tine_assert does.
  bool in_harness =
      library && (text_starts_with(library, "tine_") || text_starts_with(library, "klee_"));
  if (costs->forks && activity == ACTIVITY_BRANCH && !in_harness)
    return library ? CAUSE_LIBRARY : CAUSE_BRANCHES;
  if (costs->forks && activity == ACTIVITY_SPLIT)
    return CAUSE_SPLITS;
  if (costs->merges && activity == ACTIVITY_LENGTH)
    return CAUSE_LENGTH;
  if (costs->merges && activity == ACTIVITY_MEMORY)
    return costs->merge_cases / costs->merges > WIDE_CASES ? CAUSE_WIDE_INDEX : CAUSE_INDEX;
  if (costs->forks && (activity == ACTIVITY_MEMORY || activity == ACTIVITY_CALL))
    return CAUSE_SHAPES;
  if (!costs->terms && !costs->queries)
    return CAUSE_CONCRETE;
  if (activity == ACTIVITY_NONLINEAR || activity == ACTIVITY_FLOAT)
    return activity == ACTIVITY_FLOAT ? CAUSE_FLOATS : CAUSE_NONLINEAR;
  return CAUSE_FORMULAS;
}

// The time with the solver's share moved from who asked to who made the terms.
static uint64_t time_caused(const struct costs *costs) {
  return costs->nanoseconds - min_u64(costs->solver_nanoseconds, costs->nanoseconds) +
         costs->charged_nanoseconds;
}

// Some causes show only in an entry as a whole.
static enum cause refine(enum cause cause, const struct costs *whole) {
  if (cause == CAUSE_FORMULAS && whole->unused_terms > whole->terms / 4 * 3 &&
      whole->charged_nanoseconds <= time_caused(whole) / 3)
    return CAUSE_UNUSED_TERMS;
  if (cause == CAUSE_BRANCHES && whole->queries > QUERIES_PER_FORK * whole->forks &&
      whole->charged_nanoseconds > whole->nanoseconds / 2)
    return CAUSE_ONE_SIDED;
  return cause;
}

static struct statistics statistics_of(const struct costs *costs) {
  return (struct statistics){{time_caused(costs), costs->terms, costs->unused_terms,
                              costs->union_size, costs->merge_cases}};
}

static double score_of(const struct costs *costs, const struct statistics *most) {
  struct statistics own = statistics_of(costs);
  double score = 0;
  for (size_t i = 0; i < COUNT_OF(own.at); i++)
    score += (double)own.at[i] / (double)most->at[i];
  return score;
}

// A fork costs time on all the paths that follow it.
static double weight_of(const struct costs *costs) {
  enum { TERM_NANOSECONDS = 100, FORK_NANOSECONDS = 2000 };
  return (double)(time_caused(costs) + TERM_NANOSECONDS * costs->terms +
                  FORK_NANOSECONDS * costs->forks);
}

static void diagnose(struct ranking *ranking, const struct share *shares, const uint32_t *owners,
                     size_t count) {
  for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
    struct evidence *all = xcalloc(ranking->entries.count, sizeof *all);
    for (size_t i = 0; i < count; i++) {
      // What is not the user's code is not theirs to change.
      if (shares[i].position.at == &no_user ||
          refine(cause_of(&shares[i]), &ranking->entries.at[owners[i]].costs) != cause)
        continue;
      struct evidence *evidence = &all[owners[i]];
      double weight = weight_of(&shares[i].record->costs);
      evidence->weight += weight;
      costs_add(&evidence->costs, &shares[i].record->costs);
      if (weight >= evidence->heaviest) {
        evidence->heaviest = weight;
        evidence->place = shares[i].position.at->place;
        evidence->library = shares[i].position.library;
      }
    }
    for (size_t i = 0; i < ranking->entries.count; i++)
      if (all[i].weight > ranking->entries.at[i].evidence.weight) {
        ranking->entries.at[i].cause = cause;
        ranking->entries.at[i].evidence = all[i];
      }
    free(all);
  }
}

static int compare_ranks(const void *left, const void *right, void *context) {
  const struct ranked *entries = context;
  const struct ranked *a = &entries[*(const uint32_t *)left],
                      *b = &entries[*(const uint32_t *)right];
  return a->score != b->score ? (a->score < b->score) - (a->score > b->score) : (a > b) - (a < b);
}

// `owners` has each share's entry.
static void rank(struct ranking *ranking, const struct share *shares, const uint32_t *owners,
                 size_t count) {
  for (size_t i = 0; i < count; i++)
    costs_add(&ranking->entries.at[owners[i]].costs, &shares[i].record->costs);
  struct statistics most = {{1, LEAST_SCALE, LEAST_SCALE, LEAST_SCALE, LEAST_SCALE}};
  VECTOR_EACH (entry, ranking->entries)
    for (size_t i = 0; i < COUNT_OF(most.at); i++)
      most.at[i] = max_u64(most.at[i], statistics_of(&entry->costs).at[i]);
  for (uint32_t i = 0; i < ranking->entries.count; i++) {
    ranking->entries.at[i].score = score_of(&ranking->entries.at[i].costs, &most);
    if (ranking->entries.at[i].score > 0 || ranking->entries.at[i].costs.nanoseconds)
      VECTOR_PUSH(ranking->order, i);
  }
  if (ranking->order.count)
    qsort_r(ranking->order.at, ranking->order.count, sizeof(uint32_t), compare_ranks,
            ranking->entries.at);
  diagnose(ranking, shares, owners, count);
}

static void rank_by_place(struct ranking *ranking, const struct share *shares, uint32_t *owners,
                          size_t count, bool by_line) {
  struct map numbers = {0};
  for (size_t i = 0; i < count; i++) {
    const struct stack_entry *at = shares[i].position.at;
    uint64_t key = hash_u64(function_key(&at->place) + (by_line ? at->place.line : 0));
    owners[i] = entry_for(ranking, &numbers, key, at, 0) - 1;
  }
  map_free(&numbers);
  rank(ranking, shares, owners, count);
}

void rankings_make(struct rankings *rankings, const struct run_details *details, bool unfolded) {
  *rankings = (struct rankings){0};
  struct builder builder = {details, unfolded, .paths = &rankings->paths};
  struct position *calls = xcalloc(details->calls.count + 1, sizeof *calls);
  for (size_t i = 0; i < details->calls.count; i++)
    calls[i + 1] = enter(&builder, calls[details->calls.at[i].caller], details->calls.at[i].place);
  size_t count = details->costs.count;
  struct share *shares = xcalloc(count, sizeof *shares);
  uint32_t *owners = xcalloc(count, sizeof *owners);
  for (size_t i = 0; i < count; i++) {
    const struct cost_record *record = &details->costs.at[i];
    shares[i] = (struct share){record, enter(&builder, calls[record->call], record->place)};
    owners[i] = shares[i].position.path - 1;
    costs_add(&rankings->total, &record->costs);
  }
  rank(&rankings->paths, shares, owners, count);
  rank_by_place(&rankings->functions, shares, owners, count, false);
  rank_by_place(&rankings->lines, shares, owners, count, true);
  map_free(&builder.path_numbers);
  free(calls);
  free(shares);
  free(owners);
}

static void ranking_free(struct ranking *ranking) {
  VECTOR_FREE(ranking->entries);
  VECTOR_FREE(ranking->order);
}

void rankings_free(struct rankings *rankings) {
  ranking_free(&rankings->functions);
  ranking_free(&rankings->lines);
  ranking_free(&rankings->paths);
}
