// Which of merging, pruning, summaries and lazy expansion a run can use.
#include "explore/run.h"
#include "features/options.h"

#include <string.h>

static enum policy policy_for(const struct explore_options *options, enum technique technique) {
  if (options->exact || !technique_on(options->solver.techniques, technique))
    return POLICY_OFF;
  if (technique_on(options->insisted, technique))
    return POLICY_INSISTED;
  return options->tests == TESTS_ALL ? POLICY_OFF : POLICY_IF_IT_PAYS;
}

// Seeds share their subtrees out, a native library has state of its own, and a limit on forks
// counts each one. A target is reached by the state that ran last.
struct reduce_options reductions_for(const struct explore_options *options) {
  struct reduce_options reduce = {.loop_bound = options->loop_bound,
                                  .lazy_functions = options->lazy_functions};
  if (options->seeds.count || options->expects_seeds || options->native || options->max_states ||
      options->max_depth)
    return reduce;
  reduce.prune = policy_for(options, TECHNIQUE_PRUNE);
  if (options->target)
    return reduce;
  reduce.merge = policy_for(options, TECHNIQUE_MERGE);
  reduce.summaries = policy_for(options, TECHNIQUE_SUMMARIES);
  reduce.obeys_merge_calls =
      options->obeys_merge_calls ||
      (!options->exact && technique_on(options->solver.techniques, TECHNIQUE_MERGE));
  return reduce;
}

static bool add_lazy(const struct program *program, const char *name, u32_vector *functions,
                     struct error *error) {
  size_t before = functions->count;
  VECTOR_EACH (function, program->functions) {
    if (!function->entry || strcmp(function->name, name) != 0)
      continue;
    if (!function->results)
      return fail(error, "--lazy: %s returns no value that could be made up", name);
    VECTOR_PUSH(*functions, (uint32_t)(function - program->functions.at));
  }
  return functions->count > before ||
         fail(error, "--lazy: the program can reach no definition of '%s'", name);
}

bool lazy_find(const struct program *program, const char *list, u32_vector *functions,
               struct error *error) {
  char *copy = xstrdup(list), *rest = copy;
  bool found = true;
  while (found && rest)
    found = add_lazy(program, strsep(&rest, ","), functions, error);
  free(copy);
  return found;
}
