// Which of merging, pruning, summaries and lazy expansion a run uses. One that the user names
// always is, since features/combinations.c has refused what contradicts it.
#include "base/text.h"
#include "explore/run.h"
#include "features/options.h"

#include <string.h>

bool is_insisted(const struct explore_options *options, enum technique technique) {
  return technique_on(options->insisted & options->solver.techniques, technique);
}

mode_set explore_modes(const struct explore_options *options) {
  return mode_if(options->exact, MODE(EXACT)) |
         mode_if(is_insisted(options, TECHNIQUE_MERGE), MODE(MERGE)) |
         mode_if(is_insisted(options, TECHNIQUE_PRUNE), MODE(PRUNE)) |
         mode_if(is_insisted(options, TECHNIQUE_SUMMARIES), MODE(SUMMARIES)) |
         mode_if(is_insisted(options, TECHNIQUE_MUTATION), MODE(MUTATION)) |
         mode_if(options->tokens.count, MODE(DICT)) |
         mode_if(options->lazy_functions.count, MODE(LAZY)) |
         mode_if(options->only_given, MODE(FOLLOW)) | mode_if(options->target, MODE(TARGET));
}

enum compilation explore_compilation(const struct explore_options *options) {
  return is_insisted(options, TECHNIQUE_JIT)                       ? COMPILE_EVERYTHING
         : technique_on(options->solver.techniques, TECHNIQUE_JIT) ? COMPILE_HOT_CODE
                                                                   : COMPILE_NOTHING;
}

// Seeds are for going deep. A target is nearer by the searchers' choices than by all the paths of a
// region.
static bool may_pay(const struct explore_options *options, enum technique technique) {
  return technique_on(options->solver.techniques, technique) && !options->exact &&
         !options->seeds.count && !options->expects_seeds &&
         (!options->target || technique == TECHNIQUE_PRUNE);
}

// A rerun of a test is exact, whatever the user has named.
static enum policy policy_for(const struct explore_options *options, enum technique technique) {
  if (is_insisted(options, technique) && !options->exact)
    return POLICY_INSISTED;
  return may_pay(options, technique) && options->tests != TESTS_ALL ? POLICY_IF_IT_PAYS
                                                                    : POLICY_OFF;
}

struct reduce_options reductions_for(const struct explore_options *options) {
  enum policy merge = policy_for(options, TECHNIQUE_MERGE);
  return (struct reduce_options){.merge = merge,
                                 .prune = policy_for(options, TECHNIQUE_PRUNE),
                                 .summaries = policy_for(options, TECHNIQUE_SUMMARIES),
                                 .state_cache = policy_for(options, TECHNIQUE_STATE_CACHE),
                                 .symmetry = policy_for(options, TECHNIQUE_SYMMETRY),
                                 .obeys_merge_calls = options->obeys_merge_calls || merge ||
                                                      may_pay(options, TECHNIQUE_MERGE),
                                 .loop_bound = options->loop_bound,
                                 .lazy_functions = options->lazy_functions};
}

static bool add_lazy(const struct program *program, const char *name, u32_vector *functions,
                     struct error *error) {
  size_t before = functions->count;
  VECTOR_EACH (function, program->functions) {
    // Each of two versions has its own, with a suffix after a dot.
    if (!function->entry || strcspn(function->name, ".") != strcspn(name, ".") ||
        !text_starts_with(function->name, name))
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
