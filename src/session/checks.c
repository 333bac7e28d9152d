// Refuses a run's options if they are out of range, or cannot go together.
#include "base/system/file.h"
#include "session/native_host/host.h"
#include "session/session.h"

#include <inttypes.h>

enum { LEAST_MEMORY = 16 << 20, MOST_JOBS = 1024, MOST_LENGTH = (4 << 20) - 4 };

static bool check_backend(enum solver_backend backend, struct error *error) {
  const char *program = solver_backend_program(backend);
  return !program || file_is_on_path(program) ||
         fail(error, "the solver %s is not on PATH; install it, or choose another", program);
}

static bool check_sharing(const struct settings *settings, struct error *error) {
  if (!settings->jobs || settings->jobs > MOST_JOBS)
    return fail(error, "--jobs takes a number from 1 to %d", MOST_JOBS);
  uint64_t memory = settings->explore.max_memory;
  if (memory && memory / settings->jobs < LEAST_MEMORY)
    return fail(error, "--max-memory is for all the jobs together, and each needs at least 16M");
  const char *sharing = settings->cluster    ? "mpirun"
                        : settings->shards   ? "split"
                        : settings->jobs > 1 ? "--jobs"
                                             : NULL;
  const char *alone = settings->lazy.count                     ? "--lazy"
                      : settings->afl_sync                     ? "--afl-sync"
                      : settings->shards                       ? NULL
                      : settings->native_libraries.count       ? "--native-lib"
                      : settings->explore.solver.dumps_queries ? "--dump-queries"
                                                               : NULL;
  if (sharing && alone)
    return fail(error, "%s works in one process only, so it cannot go with %s", alone, sharing);
  return !(settings->reuse && settings->lazy.count) || fail(error, "--reuse cannot go with --lazy");
}

static bool check_versions(const struct settings *settings, struct error *error) {
  if (settings->operands.count < VERSION_COUNT)
    return fail(error, "name two versions, as in 'tine diff old.c new.c --function parse'");
  const char *unfit = settings->lazy.count                 ? "--lazy"
                      : settings->native_libraries.count   ? "--native-lib"
                      : settings->explore.allocations_fail ? "--fail-allocations"
                      : settings->property                 ? "--property"
                                                           : NULL;
  return !unfit || fail(error, "two versions cannot be compared with %s", unfit);
}

bool session_check_settings(const struct settings *settings, struct error *error) {
  if (settings->driver.compares && !check_versions(settings, error))
    return false;
  if (!settings->operands.count)
    return fail(error, "no input; name C, bitcode or a program built by 'tine cc', as in "
                       "'tine run harness.c'");
  uint64_t memory = settings->explore.max_memory;
  if (memory && memory < LEAST_MEMORY)
    return fail(error, "--max-memory of %" PRIu64 " bytes is too little; write at least 16M",
                memory);
  if (__builtin_popcount(settings->explore.searchers & CONCOLIC_SEARCHERS) > 1)
    return fail(error, "--search takes only one of dart, random-branch, cfg and generational");
  if (settings->explore.exact &&
      (settings->lazy.count || settings->explore.insisted & REDUCING_TECHNIQUES))
    return fail(error,
                "--exact follows every path on its own, so it cannot go with --lazy, or with "
                "--enable merge, prune or summaries");
  if (settings->lazy.count && (settings->seeds.count || settings->afl_sync))
    return fail(error, "--lazy makes values up, so it cannot follow seeds; leave one of them out");
  if (settings->native_libraries.count > MAX_LIBRARIES)
    return fail(error, "--native-lib may be given %d times", MAX_LIBRARIES);
  if (settings->max_length > MOST_LENGTH)
    return fail(error, "--max-length must be under 4M");
  return check_sharing(settings, error) && driver_check_options(&settings->driver, error) &&
         check_backend(settings->explore.solver.backend, error) &&
         check_backend(settings->explore.solver.second_backend, error);
}
