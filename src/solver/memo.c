// A record is its kind, the digests of its goal and of its whole query, the work that it took, and
// its body. A model's body is pairs of an input and a value. A core's is its conditions' digests,
// and then pairs of an input and the set that it must lie within.
#include "solver/memo.h"

#include "solver/path.h"

enum { MOST_BYTES = 64 << 20, MOST_TRIED = 256, ANY_MODEL = 1 };

struct memo_record {
  enum memo_kind kind;
  uint64_t goal, query, work;
  struct wire body;
};

static struct memo_record read_record(struct wire *wire) {
  struct memo_record record = {.kind = wire_get_below(wire, MEMO_GAVE_UP + 1)};
  record.goal = wire_get(wire);
  record.query = wire_get(wire);
  record.work = wire_get(wire);
  record.body = wire_get_bytes(wire);
  return record;
}

static void add_link(struct memo *memo, uint64_t key, size_t record) {
  uint64_t *newest = map_slot(&memo->index, key | 1);
  VECTOR_PUSH(memo->links, (struct memo_link){(uint32_t)record, (uint32_t)*newest});
  *newest = memo->links.count;
}

bool solver_learn(struct solver *solver, struct wire records) {
  struct memo *memo = &solver->memo;
  size_t start = memo->loaded.count;
  if (start + wire_left(&records) > 4 * (size_t)MOST_BYTES)
    return true;
  wire_put_raw(&memo->loaded, records.at, wire_left(&records));
  for (const uint8_t *first = records.at; wire_left(&records);) {
    size_t place = start + (size_t)(records.at - first);
    struct memo_record record = read_record(&records);
    if (record.query)
      add_link(memo, record.query, place);
    if (record.kind == MEMO_MODEL || record.kind == MEMO_CORE)
      add_link(memo, record.goal, place);
    if (record.kind == MEMO_MODEL)
      add_link(memo, ANY_MODEL, place);
  }
  return !records.failed;
}

const byte_vector *solver_learnt(const struct solver *solver) { return &solver->memo.loaded; }

byte_vector *solver_news(struct solver *solver) { return &solver->memo.news; }

void memo_free(struct memo *memo) {
  VECTOR_FREE(memo->loaded);
  VECTOR_FREE(memo->news);
  VECTOR_FREE(memo->links);
  map_free(&memo->index);
  map_free(&memo->members);
  term_notes_free(&memo->digests);
}

static uint64_t digest_of(struct solver *solver, term_t term) {
  return term_digest(solver->terms, &solver->memo.digests, term);
}

static const struct byte_set *set_of(const struct solver *solver, uint32_t input) {
  return &domain_at(&solver->domains, path_domain(solver->query.path, input))->set;
}

// It does not depend on the order of the constraints.
static uint64_t query_digest(struct solver *solver) {
  struct query *query = &solver->query;
  uint64_t sum = 0;
  map_clear(&solver->memo.members);
  VECTOR_EACH (condition, query->conditions) {
    map_put(&solver->memo.members, digest_of(solver, *condition) | 1, *condition);
    sum += digest_add(0, digest_of(solver, *condition));
  }
  VECTOR_EACH (bytes, query->bytes)
    BLOCK_EACH (input, *bytes) {
      uint64_t digest = input;
      for (unsigned i = 0; i < BYTE_SET_WORDS; i++)
        digest = digest_add(digest, set_of(solver, input)->words[i]);
      sum += digest;
    }
  return digest_add(sum, digest_of(solver, query_goal(query))) | 1;
}

static bool model_fits(struct solver *solver, struct wire body) {
  while (wire_left(&body)) {
    uint32_t input = (uint32_t)wire_get_below(&body, UINT32_MAX);
    query_change(&solver->query, input, (uint8_t)wire_get(&body));
  }
  struct path *path = query_check_changes(solver);
  path_release(solver, path);
  return path;
}

static bool core_fits(struct solver *solver, struct wire body) {
  struct query *query = &solver->query;
  for (size_t count = wire_get_count(&body); count--;) {
    term_t condition = (term_t)map_get(&solver->memo.members, wire_get(&body) | 1);
    if (!condition)
      return false;
    VECTOR_PUSH(query->core, condition);
  }
  while (wire_left(&body)) {
    VECTOR_PUSH(query->core_inputs, (uint32_t)wire_get_below(&body, UINT32_MAX));
    struct byte_set set;
    for (unsigned i = 0; i < BYTE_SET_WORDS; i++)
      set.words[i] = wire_get(&body);
    if (!byte_set_within(*set_of(solver, VECTOR_LAST(query->core_inputs)), set))
      return false;
  }
  return !body.failed;
}

static bool fits(struct solver *solver, struct memo_record *record) {
  struct query *query = &solver->query;
  query->changes.count = query->core.count = query->core_inputs.count = 0;
  switch (record->kind) {
  case MEMO_MODEL: return model_fits(solver, record->body);
  case MEMO_CORE: return core_fits(solver, record->body);
  case MEMO_WIDEN: return !query_is_whole(query);
  default: return record->kind && wire_get(&record->body) >= query->effort;
  }
}

// The same query is charged the same work, so that an unchanged run takes the same course.
enum memo_kind memo_find(struct solver *solver) {
  struct memo *memo = &solver->memo;
  uint64_t keys[] = {query_digest(solver), digest_of(solver, query_goal(&solver->query)) | 1,
                     ANY_MODEL};
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    uint64_t link = map_get(&memo->index, keys[i]);
    for (unsigned tried = 0; link && tried < MOST_TRIED;
         link = memo->links.at[link - 1].older, tried++) {
      struct wire rest = wire_of(&memo->loaded);
      rest.at += memo->links.at[link - 1].record;
      struct memo_record record = read_record(&rest);
      if (fits(solver, &record)) {
        solver->counters->work += i ? 0 : record.work;
        return record.kind;
      }
    }
  }
  return MEMO_NONE;
}

static void put_model(const struct query *query, const struct path *path, byte_vector *body) {
  VECTOR_EACH (bytes, query->bytes)
    BLOCK_EACH (input, *bytes) {
      wire_put(body, input);
      wire_put(body, path_value(path, input));
    }
}

static void put_core(struct solver *solver, byte_vector *body) {
  wire_put(body, solver->query.core.count);
  VECTOR_EACH (condition, solver->query.core)
    wire_put(body, digest_of(solver, *condition));
  VECTOR_EACH (input, solver->query.core_inputs) {
    wire_put(body, *input);
    for (unsigned i = 0; i < BYTE_SET_WORDS; i++)
      wire_put(body, set_of(solver, *input)->words[i]);
  }
}

static void put_record(struct memo *memo, struct memo_record record, byte_vector *body) {
  size_t before = memo->news.count;
  wire_put(&memo->news, record.kind);
  wire_put(&memo->news, record.goal);
  wire_put(&memo->news, record.query);
  wire_put(&memo->news, record.work);
  wire_put_bytes(&memo->news, body->at, body->count);
  memo->written += memo->news.count - before;
  body->count = 0;
}

void memo_keep(struct solver *solver, enum memo_kind kind, const struct path *solved,
               uint64_t work) {
  const struct query *query = &solver->query;
  if (solver->memo.written > MOST_BYTES)
    return;
  uint64_t goal = digest_of(solver, query_goal(query));
  byte_vector body = {0};
  if (kind == MEMO_MODEL)
    put_model(query, solved, &body);
  else if (kind == MEMO_CORE)
    put_core(solver, &body);
  else
    wire_put(&body, query->effort);
  put_record(&solver->memo, (struct memo_record){kind, goal, query_digest(solver), .work = work},
             &body);
  // A later run may come with the other model, and ask for this one.
  if (kind == MEMO_MODEL) {
    put_model(query, query->path, &body);
    put_record(&solver->memo, (struct memo_record){.kind = MEMO_MODEL, .goal = ~goal}, &body);
  }
  VECTOR_FREE(body);
}
