// The front end for C: compiles, links with the runtime, and lowers what is called to bytecode.
#pragma once
#include "base/error.h"
#include "base/system/folder_move.h"
#include "base/vector.h"
#include "base/wire.h"
#include "frontends/llvm/driver/driver.h"
#include "frontends/llvm/passes/pipeline.h"

#include <stdatomic.h>
#include <string.h>

#define FUZZ_TARGET "LLVMFuzzerTestOneInput"

struct program;
struct terms;
struct words;

// Whether a program is taken as a task of Test-Comp.
enum task_policy { TASK_IF_IT_LOOKS_SO, TASK_WITH_PROPERTY, TASK_NEVER };

struct front_options {
  enum task_policy task;
  string_vector inputs;         // C, LLVM's forms, what `tine cc` built, or compile_commands.json
  string_vector compiler_flags; // -I, -D, -O, -std= and -m32, in the user's order
  const char *compiler;         // clang
  const char *include_folder;   // holds tine.h and klee/klee.h
  const char *runtime_folder;   // holds x86_64.a and i386.a
  const char *entry;            // the function to call in place of main, or NULL
  const char *directory;        // where the compiler runs, or NULL for here
  struct driver *driver;        // a generated driver or stubs, which loading fills in; or NULL
  const struct pipeline *pipeline; // the passes to run on the user's code
  const char *dump;                // a file for the user's code as it is after those, or NULL
  bool needs_world;       // start in the kernel, which sets up symbolic files and host folders
  bool keeps_klee_checks; // none for array members, signed shifts, calls' types or wrapped indexes
  bool has_symbolic_arguments;
  bool as_x86; // compile a database's files for x86, whichever processor they were listed for
  string_vector devices, interrupts; // as --mmio and --interrupt give them
  // If this is not NULL, a fuzz target may be explored though there is a main, and then this is
  // set.
  bool *has_idle_main;
  bool keeps_sanitizers;  // those that the flags ask for; only for a native build
  struct words *included; // NULL, or receives the files of frontends/llvm/compiler/included.h
  struct words *proofs;   // NULL, or receives the paths of those in Rust that may run
  string_vector native_libraries; // the paths of --native-lib
  string_vector host_folders;     // in which dlopen may find plug-ins
  struct words
      *machine_files;       // receives the inputs that have no bitcode; if NULL, they are refused
  struct folder_move moved; // for the paths in databases and in linked files
  const atomic_int *stop;   // loading fails once this is not 0, unless it is nearly done
  // If this is set, bitcode may be left unverified until the program is complete. It is told while
  // any is being read.
  void (*note_reading)(bool is_reading);
  byte_vector *copy;      // receives the user's code as bitcode; may be NULL
  struct wire *from_copy; // such a copy, to load in place of the inputs; or NULL
};

// Fails if loading has been told to stop. `stop` may be NULL.
static inline bool front_may_go_on(const atomic_int *stop, struct error *error) {
  return !stop || !*stop || fail(error, "loading was stopped");
}

static inline const char *front_entry(const struct front_options *options) {
  if (options->driver && (options->driver->options->function || options->driver->options->compares))
    return DRIVER_PREFIX "main";
  return options->entry ? options->entry : "main";
}

// Of the function's name in the FUNCTION or FUNCTION:NUMBER of --interrupt.
static inline size_t front_handler_length(const char *text) {
  const char *colon = strrchr(text, ':');
  return colon && colon > text && colon[-1] != ':' ? (size_t)(colon - text) : strlen(text);
}

static inline bool front_prefers_fuzz_target(const struct front_options *options) {
  return options->has_idle_main && strcmp(front_entry(options), "main") == 0;
}

// The program grows, so what the options point to must outlast it.
// NULL on bad input. The compiler's own messages go to standard error.
struct program *front_load(const struct front_options *options, struct terms *terms,
                           struct error *error);

const char *front_llvm_version(void);
