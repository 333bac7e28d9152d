// Writes as much of the execution tree as a person can read: the forks on the way to findings, and
// then those with the most paths below them.
#include "explore/record/profile_writer.h"
#include "features/induction/prover.h"

enum { MOST_FORKS = 400 };

struct candidate {
  uint64_t weight;
  uint32_t node;
};

static uint64_t weight_of(const struct tree_counts *counts) {
  return (uint64_t)(counts->findings != 0) << 63 | (counts->paths + counts->waiting);
}

// A parent comes before its children.
static int compare_candidates(const void *left, const void *right) {
  const struct candidate *a = left, *b = right;
  return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                : (a->node > b->node) - (a->node < b->node);
}

static uint32_t first_test(uint32_t a, uint32_t b) { return a && (a < b || !b) ? a : b; }

static void sum_upwards(fork_tree *tree) {
  for (size_t i = tree->count; --i;) {
    struct tree_counts *sum = &tree->at[tree->at[i].parent].counts, more = tree->at[i].counts;
    *sum = (struct tree_counts){
        sum->paths + more.paths,          sum->waiting + more.waiting,
        sum->tests + more.tests,          sum->findings + more.findings,
        first_test(sum->test, more.test), first_test(sum->finding_test, more.finding_test)};
  }
}

// A fork whose other side proved infeasible is none.
static bool is_fork(const fork_tree *tree, const struct fork_tree_node *node) {
  return node->children && weight_of(&tree->at[node->children].counts) &&
         weight_of(&tree->at[node->children + 1].counts);
}

static bool *choose_forks(const fork_tree *tree) {
  VECTOR(struct candidate) forks = {0};
  for (uint32_t i = 0; i < tree->count; i++)
    if (is_fork(tree, &tree->at[i]))
      VECTOR_PUSH(forks, (struct candidate){weight_of(&tree->at[i].counts), i});
  if (forks.count > MOST_FORKS)
    qsort(forks.at, forks.count, sizeof *forks.at, compare_candidates);
  bool *chosen = xcalloc(tree->count, sizeof *chosen);
  for (size_t i = 0; i < forks.count && i < MOST_FORKS; i++)
    chosen[forks.at[i].node] = true;
  VECTOR_FREE(forks);
  return chosen;
}

// The node, or the first one below it that is a fork or a leaf.
static uint32_t past_false_forks(const fork_tree *tree, uint32_t number) {
  while (tree->at[number].children && !is_fork(tree, &tree->at[number])) {
    uint32_t first = tree->at[number].children;
    number = first + !weight_of(&tree->at[first].counts);
  }
  return number;
}

void fork_tree_write(struct profile_writer *profile) {
  fork_tree *tree = exec_fork_tree(profile->exec);
  sum_upwards(tree);
  bool *chosen = choose_forks(tree);
  struct visit {
    uint32_t node, parent;
  };
  VECTOR(struct visit) queue = {0};
  VECTOR_PUSH(queue, (struct visit){0});
  for (uint32_t i = 0; i < queue.count; i++) {
    struct tree_counts counts = tree->at[queue.at[i].node].counts;
    uint32_t number = past_false_forks(tree, queue.at[i].node);
    const struct fork_tree_node *node = &tree->at[number];
    run_writer_add_tree_node(
        profile->writer,
        &(struct tree_record){queue.at[i].parent,
                              node->children ? profile_place(profile, node->location) : 0,
                              counts.paths, counts.waiting, counts.tests, counts.findings,
                              counts.finding_test ? counts.finding_test : counts.test});
    for (uint32_t side = 0; chosen[number] && side < 2; side++)
      VECTOR_PUSH(queue, (struct visit){node->children + side, i + 1});
  }
  VECTOR_FREE(queue);
  free(chosen);
}
