#include "explore/fuzzer/corpus.h"

#include <emmintrin.h>
#include <string.h>

enum { PICKS_PER_ANY = 4, TRACE_RIVALS = 12 };

void fuzz_corpus_start(struct fuzz_corpus *corpus, const struct exec *exec) {
  size_t count = exec->edges.branches.count;
  *corpus = (struct fuzz_corpus){.exec = exec,
                                 .limits = xcalloc(count + EDGE_GRAIN, 1),
                                 .was_taken = xcalloc(count, sizeof(bool)),
                                 .records = xcalloc(count, sizeof *corpus->records)};
}

void fuzz_corpus_clear(struct fuzz_corpus *corpus) {
  VECTOR_EACH (member, corpus->members) {
    VECTOR_FREE((*member)->bytes);
    VECTOR_FREE((*member)->inputs.values);
    VECTOR_FREE((*member)->edges);
    free(*member);
  }
  size_t count = corpus->exec->edges.branches.count;
  memset(corpus->limits, 0, count);
  memset(corpus->records, 0, count * sizeof *corpus->records);
  corpus->instructions = corpus->members.count = corpus->taken.count = 0;
}

void fuzz_corpus_free(struct fuzz_corpus *corpus) {
  fuzz_corpus_clear(corpus);
  free(corpus->was_taken);
  VECTOR_FREE(corpus->members);
  VECTOR_FREE(corpus->taken);
  free(corpus->limits);
  free(corpus->records);
}

bool fuzz_corpus_has_news(const struct fuzz_corpus *corpus) {
  const __m128i *counts = (const __m128i *)corpus->exec->edge_counts;
  const __m128i *limits = (const __m128i *)corpus->limits;
  __m128i excess = _mm_setzero_si128();
#pragma GCC unroll 4
  for (size_t i = corpus->exec->edges.branches.count / sizeof excess + 1; i--;)
    excess |= _mm_subs_epu8(_mm_loadu_si128(counts + i), _mm_loadu_si128(limits + i));
  return excess[0] | excess[1];
}

static const struct instruction *branch_of(const struct fuzz_corpus *corpus, uint32_t edge,
                                           uint32_t *first) {
  uint32_t branch = corpus->exec->edges.branches.at[edge];
  *first = corpus->exec->edges.firsts[branch];
  return &corpus->exec->program->code.at[branch];
}

static bool has_taken_twin(const struct fuzz_corpus *corpus, uint32_t edge) {
  const struct program *program = corpus->exec->program;
  uint32_t first;
  const struct instruction *at = branch_of(corpus, edge, &first);
  for (uint32_t side = 0; side < edges_of_choice(at); side++)
    if (corpus->limits[first + side] &&
        edge_target(program, at, side) == edge_target(program, at, edge - first))
      return true;
  return false;
}

enum novelty fuzz_corpus_learn(struct fuzz_corpus *corpus, goal_vector *goals) {
  static const uint8_t buckets[] = {0, 1, 2, 3, 7, 15, 31, 127, 255}; // the highest count of each
  enum novelty novelty = NEW_COUNT;
  goals->count = 0;
  for (uint32_t edge = 1; edge < corpus->exec->edges.branches.count; edge++) {
    uint8_t count = corpus->exec->edge_counts[edge], *limit = &corpus->limits[edge];
    if (count <= *limit)
      continue;
    const uint8_t *bucket = buckets;
    while (*bucket < count)
      bucket++;
    novelty = max_u64(novelty, *limit                    ? NEW_COUNT
                               : corpus->was_taken[edge] ? NEW_EDGE_HERE
                                                         : NEW_EDGE);
    corpus->was_taken[edge] = true;
    if (!*limit && !has_taken_twin(corpus, edge))
      VECTOR_PUSH(corpus->taken, edge);
    // Of a new edge only that it is taken counts, so that the input can shrink far.
    VECTOR_PUSH(*goals, (struct goal){edge, *limit + 1});
    *limit = !*limit           ? 1
             : corpus->is_fine ? (uint8_t)min_u64(count + count / 8U, UINT8_MAX)
                               : *bucket;
  }
  return novelty;
}

bool goals_are_met(const struct exec *exec, const goal_vector *goals) {
  VECTOR_EACH (goal, *goals)
    if (exec->edge_counts[goal->edge] < goal->count)
      return false;
  return true;
}

static uint64_t cost_of(const struct member *member) {
  return member->instructions * member->bytes.count;
}

struct member *fuzz_corpus_add(struct fuzz_corpus *corpus, byte_vector *bytes,
                               uint64_t instructions) {
  struct member *member = xmalloc(sizeof *member);
  *member = (struct member){.bytes = *bytes, .instructions = instructions};
  *bytes = (byte_vector){0};
  inputs_get(wire_of(&member->bytes), &member->inputs);
  for (uint32_t edge = 1; edge < corpus->exec->edges.branches.count; edge++) {
    if (!corpus->exec->edge_counts[edge])
      continue;
    struct member **cheapest = &corpus->records[edge].cheapest;
    *cheapest = *cheapest && cost_of(*cheapest) <= cost_of(member) ? *cheapest : member;
    struct edge_record *record = &corpus->records[edge];
    if (corpus->exec->edge_counts[edge] > record->most) {
      record->most = corpus->exec->edge_counts[edge];
      record->busiest = member;
    }
    VECTOR_PUSH(member->edges, edge);
  }
  VECTOR_SET_ROOM(member->edges, member->edges.count + 1);
  VECTOR_PUSH(corpus->members, member);
  corpus->instructions += instructions;
  return member;
}

bool edge_is_on_frontier(const struct fuzz_corpus *corpus, uint32_t edge) {
  uint32_t first, count = edges_of_choice(branch_of(corpus, edge, &first));
  return memchr(corpus->limits + first, 0, count);
}

// The later ones have more that is rare.
struct member *fuzz_corpus_any(const struct fuzz_corpus *corpus, struct random *random) {
  size_t count = corpus->members.count;
  return corpus->members.at[max_u64(random_below(random, count), random_below(random, count))];
}

// Mostly for the edge that has had the fewest batches.
struct member *fuzz_corpus_pick(struct fuzz_corpus *corpus, struct random *random) {
  const struct edge_record *rarest = NULL;
  if (random_below(random, PICKS_PER_ANY))
    VECTOR_EACH (edge, corpus->taken) {
      const struct edge_record *record = &corpus->records[*edge];
      if (record->cheapest && (!rarest || record->batches <= rarest->batches))
        rarest = record;
    }
  struct member *member = !rarest                   ? fuzz_corpus_any(corpus, random)
                          : random_below(random, 2) ? rarest->busiest
                                                    : rarest->cheapest;
  VECTOR_EACH (edge, member->edges)
    corpus->records[*edge].batches++;
  return member;
}

static double promise_of(const struct fuzz_corpus *corpus, const struct member *member) {
  double promise = 0;
  VECTOR_EACH (edge, member->edges) {
    double traces = corpus->records[*edge].traces + 1;
    promise += (edge_is_on_frontier(corpus, *edge) ? 4 : 1) / (traces * traces);
  }
  uint64_t mean = corpus->instructions / corpus->members.count;
  return promise / (double)(member->instructions + mean) / (member->is_traced ? 4 : 1);
}

// The best of a few, by its edges that few traces have passed.
struct member *fuzz_corpus_pick_to_trace(struct fuzz_corpus *corpus, struct random *random) {
  struct member *best = NULL;
  double most = -1;
  for (unsigned i = 0; i < TRACE_RIVALS; i++) {
    size_t count = corpus->members.count;
    size_t recent = min_u64(count, (size_t)4 << i);
    struct member *member = corpus->members.at[count - 1 - random_below(random, recent)];
    double promise = promise_of(corpus, member);
    best = promise > most ? member : best;
    most = promise > most ? promise : most;
  }
  VECTOR_EACH (edge, best->edges)
    corpus->records[*edge].traces++;
  return best;
}
