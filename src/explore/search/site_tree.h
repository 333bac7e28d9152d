// States, grouped by the instruction at which they forked, under the tree of calls that led there.
// A pick walks down from the root. At each level it draws two of the calls and sites that have
// states, and takes the one whose turns have cost less. So a function that forks a lot, or whose
// queries are hard, gets no more time than any other call beside it. New coverage halves a cost.
#pragma once
#include "explore/search/searcher.h"

// Starts zeroed but for `context` and `link`.
struct site_tree {
  struct search_context *context;
  unsigned link;    // which of a state's `links.sites` this tree uses
  struct map nodes; // by call path and instruction
  struct site_node *root;
};

void site_tree_add(struct site_tree *tree, struct state *state);
// The state need not be in the tree.
void site_tree_remove(struct site_tree *tree, struct state *state);
// NULL if the tree is empty.
struct state *site_tree_pick(const struct site_tree *tree);
// A turn that began at this site, which may be NULL, had this cost and perhaps covered new code.
void site_tree_charge(struct site_node *site, uint64_t cost, bool was_fruitful);
void site_tree_free(struct site_tree *tree);
