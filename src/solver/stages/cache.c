// The caches. Records lie end to end in one array, and are found through the hash of the whole
// query or through a list of the latest for each goal. When the array is full, everything is
// dropped.
#include "solver/stages/cache.h"

#include "solver/path.h"

enum { MOST_WORDS = 1 << 21, MOST_KEYS = 1 << 18, CORES_TRIED = 32, MODELS_TRIED = 4 };

// A record's words. A core goes on with its conditions, and then pairs of an input and the domain
// that it must lie within. A model has no conditions, and pairs of an input and a value.
enum { RECORD_OLDER, RECORD_CONDITIONS, RECORD_PAIRS, RECORD_HEADER };

enum key_kind { CORE_BY_GOAL = 1, MODEL_BY_GOAL, CORE_BY_QUERY, MODEL_BY_QUERY, GAVE_UP };
enum { KEY_KIND_BITS = 3 };

struct cache {
  u32_vector words; // no record starts at 0
  struct map index;
};

struct cache *cache_new(void) { return xcalloc(1, sizeof(struct cache)); }

void cache_clear(struct cache *cache) {
  VECTOR_FREE(cache->words);
  map_free(&cache->index);
}

void cache_free(struct cache *cache) {
  cache_clear(cache);
  free(cache);
}

static uint64_t goal_key(const struct query *query, enum key_kind kind) {
  return (uint64_t)query_goal(query) << KEY_KIND_BITS | kind;
}

// It does not depend on the order in which the constraints were added or gathered.
static uint64_t query_key(struct query *query, enum key_kind kind) {
  uint64_t hash = hash_u64(~(uint64_t)query_goal(query));
  VECTOR_EACH (condition, query->conditions)
    hash += hash_u64(hash_u64(*condition));
  VECTOR_EACH (bytes, query->bytes) {
    const struct path_node *leaf = path_leaf(query->path, bytes->block);
    BLOCK_EACH (input, *bytes)
      if (leaf && leaf->domains[input % BLOCK_BYTES] != DOMAIN_ANY)
        hash += hash_u64(hash_u64((uint64_t)leaf->domains[input % BLOCK_BYTES] << 32 | input));
  }
  return hash << KEY_KIND_BITS | kind;
}

static const uint32_t *pairs_of(const uint32_t *record) {
  return record + RECORD_HEADER + record[RECORD_CONDITIONS];
}

static const uint32_t *record_at(const struct cache *cache, uint64_t place) {
  return place ? cache->words.at + place : NULL;
}

static const uint32_t *latest(const struct solver *solver, enum key_kind kind) {
  return record_at(solver->cache, map_get(&solver->cache->index, goal_key(&solver->query, kind)));
}

static const uint32_t *same_query(struct solver *solver, enum key_kind kind) {
  return record_at(solver->cache, map_get(&solver->cache->index, query_key(&solver->query, kind)));
}

static bool includes_core(const struct solver *solver, const uint32_t *core) {
  for (uint32_t i = 0; i < core[RECORD_CONDITIONS]; i++)
    if (!slots_have(&solver->query.members, core[RECORD_HEADER + i]))
      return false;
  const uint32_t *pair = pairs_of(core);
  for (uint32_t i = 0; i < core[RECORD_PAIRS]; i++, pair += 2)
    if (!byte_set_within(domain_at(&solver->domains, path_domain(solver->query.path, pair[0]))->set,
                         domain_at(&solver->domains, pair[1])->set))
      return false;
  return true;
}

enum answer cache_find_core(struct solver *solver) {
  const uint32_t *core = latest(solver, CORE_BY_GOAL);
  for (unsigned i = 0; core && i < CORES_TRIED; i++) {
    if (includes_core(solver, core))
      return ANSWER_INFEASIBLE;
    core = record_at(solver->cache, core[RECORD_OLDER]);
  }
  if (core)
    core = same_query(solver, CORE_BY_QUERY);
  return core && includes_core(solver, core) ? ANSWER_INFEASIBLE : ANSWER_UNKNOWN;
}

static void propose(struct query *query, const uint32_t *model) {
  const uint32_t *pair = pairs_of(model);
  query->changes.count = 0;
  for (uint32_t i = 0; i < model[RECORD_PAIRS]; i++, pair += 2)
    query_change(query, pair[0], (uint8_t)pair[1]);
}

enum answer cache_find_model(struct solver *solver) {
  const uint32_t *model = latest(solver, MODEL_BY_GOAL) ? same_query(solver, MODEL_BY_QUERY) : NULL;
  if (!model)
    return ANSWER_UNKNOWN;
  propose(&solver->query, model);
  return ANSWER_FEASIBLE;
}

enum answer cache_try_models(struct solver *solver) {
  const uint32_t *model = latest(solver, MODEL_BY_GOAL);
  for (unsigned i = 0; model && i < MODELS_TRIED; i++) {
    propose(&solver->query, model);
    struct path *path = query_check_changes(solver);
    if (path) {
      path_release(solver, path);
      query_minimise_changes(solver);
      return ANSWER_FEASIBLE;
    }
    model = record_at(solver->cache, model[RECORD_OLDER]);
  }
  return ANSWER_UNKNOWN;
}

static void make_room(struct cache *cache) {
  if (cache->words.count > MOST_WORDS || cache->index.count > MOST_KEYS)
    cache_clear(cache);
}

static size_t start_record(struct solver *solver, enum key_kind by_goal, enum key_kind by_query) {
  struct cache *cache = solver->cache;
  make_room(cache);
  if (!cache->words.count)
    VECTOR_PUSH(cache->words, 0);
  size_t place = cache->words.count;
  uint64_t *newest = map_slot(&cache->index, goal_key(&solver->query, by_goal));
  VECTOR_PUSH(cache->words, (uint32_t)*newest);
  VECTOR_PUSH(cache->words, 0);
  VECTOR_PUSH(cache->words, 0);
  *newest = place;
  map_put(&cache->index, query_key(&solver->query, by_query), place);
  return place;
}

static void add_pair(struct cache *cache, size_t record, uint32_t input, uint32_t value) {
  VECTOR_PUSH(cache->words, input);
  VECTOR_PUSH(cache->words, value);
  cache->words.at[record + RECORD_PAIRS]++;
}

void cache_keep_core(struct solver *solver) {
  struct query *query = &solver->query;
  struct cache *cache = solver->cache;
  size_t record = start_record(solver, CORE_BY_GOAL, CORE_BY_QUERY);
  cache->words.at[record + RECORD_CONDITIONS] = (uint32_t)query->core.count;
  VECTOR_EACH (condition, query->core)
    VECTOR_PUSH(cache->words, *condition);
  VECTOR_EACH (input, query->core_inputs)
    if (path_domain(query->path, *input) != DOMAIN_ANY)
      add_pair(cache, record, *input, path_domain(query->path, *input));
}

void cache_keep_model(struct solver *solver, const struct path *path) {
  size_t record = start_record(solver, MODEL_BY_GOAL, MODEL_BY_QUERY);
  VECTOR_EACH (bytes, solver->query.bytes)
    BLOCK_EACH (input, *bytes)
      add_pair(solver->cache, record, input, path_value(path, input));
}

bool cache_gave_up(struct solver *solver) {
  return map_get(&solver->cache->index, query_key(&solver->query, GAVE_UP)) >= solver->query.effort;
}

void cache_keep_giving_up(struct solver *solver) {
  make_room(solver->cache);
  map_put(&solver->cache->index, query_key(&solver->query, GAVE_UP), solver->query.effort);
}
