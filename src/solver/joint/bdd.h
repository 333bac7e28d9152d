// Reduced, ordered binary decision diagrams, with complemented edges. Equal functions have equal
// numbers. Nodes are never freed one by one: a table that is full is dropped whole.
#pragma once
#include "solver/backend/deadline.h"

// A node's number, or minus that for its negation, as with a circuit's literals.
typedef int bdd_t;
enum { BDD_TRUE = 1, BDD_FALSE = -1 };

struct bdd_node {
  uint32_t level;  // names its variable; lower levels are nearer the root
  bdd_t low, high; // `high` is never negated
  uint32_t next;   // in its bucket
};

struct bdds {
  struct bdd_node *nodes;
  uint32_t *buckets;
  struct bdd_result {
    bdd_t test, then, otherwise, result;
  } *results;
  uint32_t count, room;
  // Once this is negative, results are nonsense. Those from before stay good, so the caller can
  // allow more steps and try again.
  int64_t steps_left;
  bool is_full; // no more steps will help
  struct deadline deadline;
};

void bdds_init(struct bdds *bdds);
// Leaves it zeroed.
void bdds_free(struct bdds *bdds);

static inline bool bdds_gave_up(const struct bdds *bdds) {
  return bdds->steps_left < 0 || bdds->is_full;
}

// Operations recurse once for each level that is in use. The level is below UINT32_MAX.
bdd_t bdd_variable(struct bdds *bdds, uint32_t level);
bdd_t bdd_choose(struct bdds *bdds, bdd_t test, bdd_t then, bdd_t otherwise);

static inline bdd_t bdd_and(struct bdds *bdds, bdd_t a, bdd_t b) {
  return bdd_choose(bdds, a, b, BDD_FALSE);
}

struct bdd_assignment {
  bool (*get)(void *context, uint32_t level);
  void (*flip)(void *context, uint32_t level);
  void *context;
};

// Changes the assignment to satisfy both functions, keeping the variables nearest the root where it
// can. False if that is impossible or it gave up. It makes no nodes.
bool bdd_satisfy_both(struct bdds *bdds, bdd_t a, bdd_t b, const struct bdd_assignment *assignment);
