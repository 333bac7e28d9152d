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
// Calls into libc are probed, where the build has probes.
#define REPLAY_PROBE_CALLS "TINE_REPLAY_PROBE_CALLS"
// 1 or 2: how the status of files is varied. The program must be linked with REPLAY_WRAP_STATUS.
#define REPLAY_STATUS_VARIATION "TINE_REPLAY_STATUS_VARIATION"
// In how many milliseconds a program that counts its lines must write them.
#define REPLAY_COUNTS_DUE "TINE_REPLAY_COUNTS_DUE"

#define REPLAY_WRAP                                                                         \
  "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=aligned_alloc" \
  ",--wrap=posix_memalign,--wrap=memalign,--wrap=strdup,--wrap=strndup"
#define REPLAY_WRAP_STATUS                                                               \
  "-Wl,--wrap=stat,--wrap=lstat,--wrap=fstat,--wrap=fstatat,--wrap=readdir,--wrap=statx" \
  ",--wrap=stat64,--wrap=lstat64,--wrap=fstat64,--wrap=fstatat64,--wrap=readdir64"
// These two are only for a program that has AddressSanitizer.
#define REPLAY_WRAP_CTYPE \
  "-Wl,--wrap=__ctype_b_loc,--wrap=__ctype_tolower_loc,--wrap=__ctype_toupper_loc"
#define REPLAY_LINK_GUARDS "-Wl,--undefined=tine_replay_guard_arguments"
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
#define REPLAY_VARIED "tine-replay: it varied "
#define REPLAY_CHECK_FAILED "tine-replay: runtime error: "

enum { REPLAY_MISFIT_STATUS = 125 };
