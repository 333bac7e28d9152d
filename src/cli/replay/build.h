// Native builds of a run's program, each made when it is first needed.
#pragma once
#include "cli/replay/sandbox.h"
#include "store/records.h"

enum build_kind {
  BUILD_PLAIN,
  BUILD_ADDRESS, // with LeakSanitizer
  BUILD_UNDEFINED,
  BUILD_MEMORY,       // reports unset bits at a branch or an address, as the engine does
  BUILD_MEMORY_EAGER, // and at any call, which is how bits that go to libc are seen
  BUILD_CHOSEN,       // with the sanitizers that the user named
  BUILD_COUNT,
};

struct build {
  enum build_kind kind;
  bool unoptimised; // at -O0, though the run was not
};

struct builder {
  const struct run_setup *setup;
  const struct sandbox *sandbox;
  const char *chosen_sanitizers;
  char *programs[BUILD_COUNT][2];
};

// The program's name in the sandbox, or NULL. The compiler's messages go to standard error.
const char *builder_program(struct builder *builder, struct build build, struct error *error);
void builder_free(struct builder *builder);

// "AddressSanitizer" and the like.
const char *build_tool_name(enum build_kind kind);
bool setup_is_optimised(const struct run_setup *setup);
bool setup_has_bitcode(const struct run_setup *setup);
// Whether the input is C, rather than bitcode or its text.
bool input_is_source(const char *path);
