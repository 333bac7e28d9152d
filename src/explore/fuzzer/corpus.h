// The inputs that the fuzzer keeps, and what they have done on each edge.
#pragma once
#include "base/random.h"
#include "exec/executor.h"
#include "features/concolic/given.h"

struct member {
  byte_vector bytes;
  struct given_inputs inputs; // they point into those
  u32_vector edges;
  uint64_t instructions;
  bool has_new_edge, is_traced;
};

struct edge_record {
  struct member *cheapest, *busiest; // that takes it, and that takes it most often
  uint8_t most;                      // times
  uint32_t batches;                  // of mutations, of members that take it
  uint32_t traces;                   // the same
};

// An edge, and the least count that is new for it.
struct goal {
  uint32_t edge;
  uint8_t count;
};
typedef VECTOR(struct goal) goal_vector;

struct fuzz_corpus {
  const struct exec *exec;
  VECTOR(struct member *) members;
  uint8_t *limits; // for each edge, the highest count that is nothing new
  bool is_fine;    // then a count is new if it is a little higher
  bool *was_taken; // by a member of this corpus, or of one before a restart
  struct edge_record *records;
  u32_vector taken;      // edges, but only one for each target of a switch
  uint64_t instructions; // of all the members
};

void fuzz_corpus_start(struct fuzz_corpus *corpus, const struct exec *exec);
void fuzz_corpus_clear(struct fuzz_corpus *corpus);
void fuzz_corpus_free(struct fuzz_corpus *corpus);

// The next four are about the executor's latest run.

bool fuzz_corpus_has_news(const struct fuzz_corpus *corpus);
// From now on its counts are nothing new. Replaces `goals` by those that were.
enum novelty { NEW_COUNT, NEW_EDGE_HERE, NEW_EDGE };
enum novelty fuzz_corpus_learn(struct fuzz_corpus *corpus, goal_vector *goals);
bool goals_are_met(const struct exec *exec, const goal_vector *goals);
// Takes the bytes over.
struct member *fuzz_corpus_add(struct fuzz_corpus *corpus, byte_vector *bytes,
                               uint64_t instructions);

// Whether the edge's branch has one that no input takes.
bool edge_is_on_frontier(const struct fuzz_corpus *corpus, uint32_t edge);
struct member *fuzz_corpus_any(const struct fuzz_corpus *corpus, struct random *random);
// For a batch of mutations.
struct member *fuzz_corpus_pick(struct fuzz_corpus *corpus, struct random *random);
struct member *fuzz_corpus_pick_to_trace(struct fuzz_corpus *corpus, struct random *random);
