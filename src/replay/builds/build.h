// Native builds of a run's program, each made when it is first needed.
#pragma once
#include "replay/builds/subject_traits.h"
#include "replay/sandbox/sandbox.h"

enum build_kind {
  BUILD_PLAIN,
  BUILD_ADDRESS, // with LeakSanitizer
  BUILD_UNDEFINED,
  BUILD_MEMORY,       // reports unset bits at a branch or an address, as the engine does
  BUILD_MEMORY_EAGER, // and at any call, which is how bits that go to libc are seen
  BUILD_THREAD,
  BUILD_CHECKED,        // with checks of operations put into its bitcode, on the findings' lines
  BUILD_ADDRESS_PROBED, // each of these two also sees into the calls of libc on those lines
  BUILD_MEMORY_PROBED,
  BUILD_VARIED_STATUS, // in which stat gives other inode numbers, times and so on
  BUILD_CHOSEN,        // with the sanitizers that the user named
  BUILD_COUNT,
};

struct build {
  enum build_kind kind;
  bool unoptimised; // at -O0, though the run was not
};

struct builder {
  const struct stored_run *run;
  const struct sandbox *sandbox;
  const char *chosen_sanitizers;
  char *programs[BUILD_COUNT][2];
  bool has_failed[BUILD_COUNT][2];
};

// The program's name in the sandbox, or NULL. The compiler's messages go to standard error.
const char *builder_program(struct builder *builder, struct build build, struct error *error);
void builder_free(struct builder *builder);

// "AddressSanitizer" and the like.
const char *build_tool_name(enum build_kind kind);
bool build_has_32_bits(enum build_kind kind);
bool build_tracks_unset_bits(enum build_kind kind);
bool build_probes_calls(enum build_kind kind);
