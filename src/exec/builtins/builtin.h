// Builtins: the calls that guest code makes to the engine. A program names the ones that it uses,
// and the executor looks each name up among its own, the features' and the front end's.
#pragma once
#include "base/costs.h"
#include "exec/executor.h"

enum builtin_trait {
  BUILTIN_PURE = 1,  // it only computes, checks and changes memory
  BUILTIN_MOVES = 2, // it copies or overwrites its blocks, and does not look at their bytes
};

enum { CONCRETE_ARGUMENTS = 4 };

struct builtin {
  const char *name; // guest code in C calls __tine_NAME, as a header under runtime/ describes
  // The next instruction follows unless it returns false.
  bool (*run)(struct exec *exec);
  // May be NULL. It gets arguments that are no terms, at most CONCRETE_ARGUMENTS of them, and may
  // be called from compiled code, so it looks at no frame. False leaves it all to `run`.
  bool (*run_concretely)(struct exec *exec, const struct value *arguments, struct value *result);
  unsigned traits;
  enum activity activity; // as which the profile shows it
};

// A row whose function is builtin_NAME.
#define BUILTIN(own_name, ...) {.name = #own_name, .run = builtin_##own_name, __VA_ARGS__}
// The same, with concrete_NAME too.
#define CONCRETE_BUILTIN(own_name, ...) \
  BUILTIN(own_name, .run_concretely = concrete_##own_name, __VA_ARGS__)

extern const struct builtin harness_builtins[], input_builtins[], memory_builtins[],
    output_builtins[], kernel_builtins[], mapping_builtins[], context_builtins[], word_builtins[],
    float_builtins[];

void builtins_look_up(struct exec *exec);

// The one that the instruction calls. A name that nobody knows gets one that loses the path.
static inline const struct builtin *builtin_of(struct exec *exec, const struct instruction *at) {
  if (UNLIKELY(at->a >= exec->builtins.count))
    builtins_look_up(exec);
  return exec->builtins.at[at->a];
}

static inline bool calls_builtin(struct exec *exec, const struct instruction *at,
                                 bool (*run)(struct exec *)) {
  return at->op == OP_BUILTIN && builtin_of(exec, at)->run == run;
}

// These are about the running builtin.

static inline unsigned argument_width(const struct exec *exec, uint32_t index) {
  return program_widths(exec->program, exec->at->c)[index];
}
// `effect` is as for use_value.
term_t argument_term(struct exec *exec, uint32_t index, const char *effect);
// Forks until the argument has one value.
uint64_t concrete_argument(struct exec *exec, uint32_t index);
// Sets the result, and returns true.
bool give(struct exec *exec, struct value result);
bool give_term(struct exec *exec, term_t term);

bool builtin_exit(struct exec *exec);

// The compiler knows what these do.
bool concrete_is_symbolic(struct exec *exec, const struct value *arguments, struct value *result);
bool concrete_split(struct exec *exec, const struct value *arguments, struct value *result);
bool concrete_check(struct exec *exec, const struct value *arguments, struct value *result);
bool concrete_copy(struct exec *exec, const struct value *arguments, struct value *result);
bool concrete_copy_apart(struct exec *exec, const struct value *arguments, struct value *result);
bool concrete_fill(struct exec *exec, const struct value *arguments, struct value *result);
