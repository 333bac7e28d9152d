// What --passes names, turned into the text that LLVM's opt takes.
#pragma once
#include "base/error.h"
#include "base/vector.h"

// The most that a pipeline may do to functions. Each includes those before it.
enum pass_effect {
  PASS_KEEPS_CODE,     // it only drops or joins what no path can tell apart
  PASS_KEEPS_FINDINGS, // every check and branch is still there
  PASS_KEEPS_BRANCHES,
  PASS_REWRITES,
};

// Which calls Tine chooses for inlining, since that changes no finding.
enum safe_inlining { INLINE_NOTHING, INLINE_LEAVES, INLINE_HELPERS };

// Zeroed, it runs no pass.
struct pipeline {
  byte_vector text;  // empty if there is nothing to run
  byte_vector given; // as the user wrote it
  enum pass_effect effect;
  enum safe_inlining inlining;
  string_vector missing; // the named passes that LLVM no longer has in any form
};

// Appends a list. A name that Tine does not know is left for LLVM to judge.
bool pipeline_add(struct pipeline *pipeline, const char *list, struct error *error);
void pipeline_free(struct pipeline *pipeline);
