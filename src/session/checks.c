// Refuses a run's options if they are out of range, or cannot go together.
#include "base/system/file.h"
#include "command/options.h"
#include "session/session.h"

#include <inttypes.h>

enum { LEAST_MEMORY = 16 << 20, MOST_JOBS = 1024, MOST_LENGTH = (4 << 20) - 4 };

static bool check_backend(enum solver_backend backend, struct error *error) {
  const char *program = solver_backend_program(backend);
  return !program || file_is_on_path(program) ||
         fail(error, "the solver %s is not on PATH; install it, or choose another", program);
}

static bool check_jobs(const struct settings *settings, struct error *error) {
  if (!settings->jobs || settings->jobs > MOST_JOBS)
    return fail(error, "--jobs takes a number from 1 to %d", MOST_JOBS);
  uint64_t memory = settings->explore.max_memory;
  return !memory || memory / settings->jobs >= LEAST_MEMORY ||
         fail(error, "--max-memory is for all the jobs together, and each needs at least 16M");
}

bool session_check_settings(const struct settings *settings, struct error *error) {
  if (settings->driver.compares && settings->operands.count < VERSION_COUNT)
    return fail(error, "name two versions, as in 'tine diff old.c new.c --function parse'");
  if (!settings->operands.count)
    return fail(error, "no input; name C, bitcode or a program, as in "
                       "'tine run harness.c'");
  uint64_t memory = settings->explore.max_memory;
  if (memory && memory < LEAST_MEMORY)
    return fail(error, "--max-memory of %" PRIu64 " bytes is too little; write at least 16M",
                memory);
  if (settings->max_length > MOST_LENGTH)
    return fail(error, "--max-length must be under 4M");
  return check_jobs(settings, error) && modes_combine(settings_modes(settings), error) &&
         driver_check_options(&settings->driver, error) &&
         check_backend(settings->explore.solver.backend, error) &&
         check_backend(settings->explore.solver.second_backend, error);
}
