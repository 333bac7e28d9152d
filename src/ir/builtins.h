// The calls that guest code makes to the engine.
#pragma once
#include "ir/kernel_builtins.h"
#include "ir/thread_builtins.h"

// X(NAME, name): the guest calls __tine_name, as a header under runtime/ describes.
#define BUILTINS(X)                           \
  X(MAKE_SYMBOLIC, make_symbolic)             \
  X(SEEDED_VALUE, seeded_value)               \
  X(ASSUME, assume)                           \
  X(REQUIRE, require)                         \
  X(INVARIANT, invariant)                     \
  X(PREFER, prefer)                           \
  X(IS_SYMBOLIC, is_symbolic)                 \
  X(EXAMPLE, example)                         \
  X(SETTLE, settle)                           \
  X(FIX, fix)                                 \
  X(SPLIT, split)                             \
  X(SET_FORKING, set_forking)                 \
  X(OPEN_MERGE, open_merge)                   \
  X(CLOSE_MERGE, close_merge)                 \
  X(AWAIT_SIGNAL, await_signal)               \
  X(EXIT, exit)                               \
  X(SILENT_EXIT, silent_exit)                 \
  X(CHECK, check)                             \
  X(FAIL, fail)                               \
  X(REPORT, report)                           \
  X(UNSUPPORTED, unsupported)                 \
  X(ALLOCATE, allocate)                       \
  X(FREE, free)                               \
  X(BLOCK_SIZE, block_size)                   \
  X(OBJECT_SIZE, object_size)                 \
  X(COPY, copy)                               \
  X(COPY_APART, copy_apart)                   \
  X(CHECK_APART, check_apart)                 \
  X(FILL, fill)                               \
  X(CHECK_ACCESS, check_access)               \
  X(CHECK_SET, check_set)                     \
  X(READABLE, readable)                       \
  X(SKIP, skip)                               \
  X(DEFINE_FIXED_OBJECT, define_fixed_object) \
  X(PROMISE, promise)                         \
  X(RESUME, resume)                           \
  X(NOTE_DEPTH, note_depth)                   \
  X(LIMIT_STEPS, limit_steps)                 \
  X(WATCH_OBJECTS, watch_objects)             \
  X(ENTER_STAGE, enter_stage)                 \
  X(CHECK_LEAKS, check_leaks)                 \
  X(NEXT_OBJECT, next_object)                 \
  X(CLONE, clone)                             \
  X(EXCHANGE, exchange)                       \
  X(LOCATE, locate)                           \
  X(CONTENT, content)                         \
  X(ALIKE, alike)                             \
  X(ARE_TWINS, are_twins)                     \
  X(DIFFERS, differs)                         \
  X(OUTPUTS_DIFFER, outputs_differ)           \
  X(REPORT_DIFFERENCE, report_difference)     \
  X(SETJMP, setjmp)                           \
  X(LONGJMP, longjmp)                         \
  X(OCCURRENCE, occurrence)                   \
  X(OUTPUT, output)                           \
  X(WATCH_OUTPUT, watch_output)               \
  X(UNPREDICTABLE, unpredictable)             \
  X(WARN, warn)                               \
  X(PRINT_VALUE, print_value)                 \
  X(PRINT_RANGE, print_range)                 \
  X(PRINT_STACK, print_stack)                 \
  KERNEL_BUILTINS(X)                          \
  THREAD_BUILTINS(X)

enum builtin {
#define X(NAME, name) BUILTIN_##NAME,
  BUILTINS(X)
#undef X
      BUILTIN_COUNT
};
