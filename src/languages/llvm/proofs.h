// What `tine run` does besides when it runs proofs in Rust.
#pragma once
#include "frontends/llvm/compiler/words.h"
#include "session/session.h"

// Zeroed, it has none.
struct proofs {
  struct words paths; // in the order of their numbers
  byte_vector tests;  // as Rust's #[test]s
};

void proofs_add_test(struct proofs *proofs, uint32_t number, const struct test_record *test);
// Writes the tests, tells of each `cover!`, and reports each proof that should panic and cannot.
bool proofs_finish(struct proofs *proofs, struct session *session, struct run_result *result,
                   struct error *error);
void proofs_free(struct proofs *proofs);
