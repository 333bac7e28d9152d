// What `tine replay` and the replay library say to each other.
#pragma once

// Environment variables. Only the first is needed to use the library by itself.
#define REPLAY_TEST_FILE "KTEST_FILE"
// The calls of the allocator that fail, as in "2,5". The program must be linked with REPLAY_WRAP.
#define REPLAY_FAILED_ALLOCATIONS "TINE_FAILED_ALLOCATIONS"
// Set by `tine replay`: this variable and all after it are hidden from the program.
#define REPLAY_MANAGED "TINE_REPLAY"
// The program ends as soon as it has taken every input of the test.
#define REPLAY_INPUTS_ONLY "TINE_REPLAY_INPUTS_ONLY"

#define REPLAY_WRAP                                                                         \
  "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=aligned_alloc" \
  ",--wrap=posix_memalign,--wrap=memalign,--wrap=strdup,--wrap=strndup"
// Links the library's start-up code even into a program that calls none of it.
#define REPLAY_LINK_START "-Wl,--undefined=tine_replay_start"
// Makes a call of reach_error fail, whatever the program's own definition does.
#define REPLAY_REACH_ERROR "-Wl,--defsym=reach_error=tine_replay_reach_error"

// Where a program starts whose fuzz target was explored in place of its main.
#define REPLAY_FUZZ_MAIN "tine_replay_fuzz_main"

// How the library's lines on standard error begin. After the first two it exits with
// REPLAY_MISFIT_STATUS, and after the next four it aborts.
#define REPLAY_MISFIT "tine-replay: the test does not fit: "
#define REPLAY_LEFT_PATH "tine-replay: the program left the test's path: "
#define REPLAY_ASSERTION "tine-replay: assertion failed: "
#define REPLAY_REPORTED "tine-replay: reported: "
#define REPLAY_INVARIANT "tine-replay: invariant failed: "
#define REPLAY_FUZZ_TARGET "tine-replay: the fuzz target "
#define REPLAY_MAY_DIFFER "tine-replay: this run may differ: "

enum { REPLAY_MISFIT_STATUS = 125 };
