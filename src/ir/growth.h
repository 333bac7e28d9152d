// The seam by which a program grows during a run: a function is lowered at its first call.
//
// Nothing that the program has moves as it grows. But the numbers of instructions, locations and
// sites depend on the order of the first calls, so they mean nothing to another process. What does
// not depend on that order is a function's key, an instruction's offset in its function, and the
// address of each function and variable. The front end must keep it so.
#pragma once
#include "base/error.h"
#include "base/wire.h"
#include "ir/program.h"

#include <stdatomic.h>

// A front end starts its own state with this. Both of the first two may add functions, and
// variables in slots that were set aside.
struct program_source {
  // Emits the code of a deferred function.
  void (*lower)(struct program_source *source, uint32_t function);
  // Adds the function that has this key, if there is one. NULL if all are there from the start.
  void (*discover)(struct program_source *source, uint32_t key);
  // Calls program_lower on all that the start can reach, and lists what is undefined. False if
  // `stop`, which may be NULL, was set meanwhile. A front end that cannot know what that is lowers
  // the user's code, and refuses the options that call program_complete before the search.
  bool (*lower_reachable)(struct program_source *source, const atomic_int *stop);
  // The program once more, as it was when it was loaded. In an outline, `lower_reachable` leaves
  // out a large library, and takes all of that to be reachable.
  struct program *(*reload)(struct program_source *source, struct terms *terms, bool is_outline);
  // In a complete program, the location of code that runs when the machine's instruction at that
  // address does; or 0 and why not. `module` may be "". NULL if there is no machine code.
  uint32_t (*locate)(struct program_source *source, const char *module, uint64_t address,
                     struct error *error);
  // Appends sentences, which the program owns, on the bugs that its code cannot show. May be NULL.
  void (*list_limits)(struct program_source *source, string_vector *sentences);
  void (*free)(struct program_source *source);
  bool has_large_library;
};

// The program now owns the source, and has room to grow.
void program_set_source(struct program *program, struct program_source *source);
static inline bool program_grows(const struct program *program) {
  return program->source && !program->is_complete;
}
// How many instructions it can ever have.
static inline size_t program_code_limit(const struct program *program) {
  return program_grows(program) ? program->code.room : program->code.count;
}

// Adds a function that was not there from the start. Returns its index.
uint32_t program_add_function(struct program *program, uint32_t key, struct function function);

// Lowers the function if that was put off. Returns whether it has code.
bool program_lower(struct program *program, const struct function *function);
// For those that look at all the code. The program grows no more after this, unless it was stopped.
bool program_complete(struct program *program, const atomic_int *stop);
// The program if it is complete, and else a complete copy, which the program owns. Making the copy
// does not disturb a search, so it can be done at any time and runs still repeat.
const struct program *program_whole(struct program *program);

// The same, but with no code for the standard library of C++ or Rust. It has all the user's lines.
const struct program *program_outline(struct program *program);
static inline bool program_has_outline(const struct program *program) {
  return program->source && program->source->has_large_library;
}

// Until it is removed, the listener is told of each function that has just been lowered.
void program_add_listener(struct program *program, struct program_listener listener);
void program_remove_listener(struct program *program, const void *context);

// Instructions by names that hold in any process. Reading one lowers its function. It gives 0 for
// a function that has no code here, and also fails the wire if the name is no instruction's.
void instruction_put(const struct program *program, uint32_t instruction, byte_vector *out);
uint32_t instruction_get(struct program *program, struct wire *wire);
