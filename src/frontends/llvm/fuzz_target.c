#include "frontends/llvm/fuzz_target.h"

#include "base/text.h"
#include "frontends/llvm/front.h"

#include <string.h>

static bool reaches(const struct program *program, const char *name) {
  VECTOR_EACH (function, program->functions)
    if (!function->is_unreachable && strcmp(function->name, name) == 0)
      return true;
  return false;
}

static bool is_of_harness_api(const char *name) {
  return text_starts_with(name, "tine_") || text_starts_with(name, "klee_") ||
         text_starts_with(name, "__VERIFIER_");
}

static bool makes_inputs(const struct program *program) {
  VECTOR_EACH (function, program->functions)
    for (uint32_t i = function->entry; i < function->end && is_of_harness_api(function->name); i++)
      if (program_calls_builtin(program, &program->code.at[i], "make_symbolic"))
        return true;
  return false;
}

bool fuzz_target_is_meant(const struct program *program) {
  static const char *const readers[] = {"__kernel_read_for_stream", "__system_call_read",
                                        "__system_call_pread64", "__system_call_mmap"};
  bool reads = false;
  for (size_t i = 0; i < COUNT_OF(readers); i++)
    reads |= reaches(program, readers[i]);
  return !makes_inputs(program) && (reads || !reaches(program, FUZZ_TARGET));
}
