// Every flag of KLEE 3, and what Tine does with it.
#pragma once
#include "compat/klee/request.h"

// Applies the flag at `words[0]`, of `count` words. Returns how many it used, or 0 on failure.
size_t klee_flag_apply(struct klee_request *request, const char *const *words, size_t count,
                       struct error *error);
void klee_flags_print_help(struct terminal *terminal);

struct klee_flag_text {
  const char *name, *value, *help;
};

// Of the flags that have an effect. False after the last.
bool klee_flag_describe(size_t index, struct klee_flag_text *text);
