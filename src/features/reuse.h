// Memoisation, after Yang, Pasareanu and Khurshid. The subtrees that finish with no loss are
// recorded by the digests of their lineages. A later run skips such a subtree if its path has run
// no function that has changed, and can reach none.
#pragma once
#include "features/table.h"

void reuse_count_paths(const struct state *state, uint32_t paths);
// The subtrees that have finished since the caller last emptied this.
byte_vector *reuse_finished(struct exec *exec);
void reuse_put_root(byte_vector *finished, uint64_t paths);
bool reuse_learn(struct exec *exec, struct wire finished);
// From now on, what was learnt is skipped wherever it cannot run a function that is `changed`, or
// an instruction that is `suspect`. It takes the second array over.
void reuse_skip_finished(struct exec *exec, const bool *changed, bool *suspect,
                         const bool *is_address_taken);
