// Every flag of KLEE 3, and what Tine does with it.
#pragma once
#include "cli/klee/request.h"

// Applies the flag at `words[0]`, of `count` words. Returns how many it used, or 0 on failure.
size_t klee_flag_apply(struct klee_request *request, const char *const *words, size_t count,
                       struct error *error);
void klee_flags_print_help(struct terminal *terminal);
