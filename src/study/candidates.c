// The options that are worth trying, and mixtures of them.
#include "study/candidates.h"

#include "base/random.h"
#include "base/text.h"
#include "command/options.h"
#include "frontends/llvm/passes/pipeline.h"

#include <string.h>

enum { MOST_CHOICES = 8, DRAWS_PER_CANDIDATE = 20 };

// Only solvers that are linked in, so that a configuration works wherever Tine does.
static const char *const choices[ASPECT_COUNT][MOST_CHOICES] = {
    [ASPECT_SEARCH] = {"--search=novelty", "--search=random-path,coverage", "--search=dfs",
                       "--search=novelty,coverage", "--search=bfs", "--search=coverage",
                       "--search=random-path", "--search=novelty,dfs"},
    [ASPECT_PIPELINE] = {"--passes=HELPERS", "--passes=C3", "--passes=O2", "--passes=LEAVES",
                         "--passes=ALL", "--passes=NO", "--passes=TRAD"},
    [ASPECT_SOLVER] = {"--solver=sat", "--disable=lazy-fork", "--disable=index-fork",
                       "--max-solver-time=250ms", "--disable=local-search", "--solver=z3",
                       "--disable=enumeration", "--enable=prune"},
};

static bool is_open(const struct settings *settings, const char *choice) {
  if (!choice)
    return false;
  char *name = xformat("%.*s", (int)strcspn(choice, "="), choice);
  bool settled = options_given(settings, name);
  if (strcmp(name, "--search") == 0 || strcmp(name, "--disable") == 0)
    settled |= options_given(settings, "--preset");
  if (strcmp(name, "--disable") == 0)
    settled |= options_given(settings, "--enable");
  if (strcmp(name, "--enable") == 0)
    settled |= options_given(settings, "--disable") || options_given(settings, "--preset");
  if (strcmp(name, "--passes") == 0 || strcmp(name, "--enable") == 0)
    settled |= settings->explore.exact;
  free(name);
  return !settled;
}

static bool are_same(const struct candidate *first, const struct candidate *second) {
  for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
    if (first->options[aspect] != second->options[aspect])
      return false;
  return true;
}

bool candidate_is_default(const struct candidate *candidate) {
  return are_same(candidate, &(struct candidate){0});
}

static void add(candidate_vector *candidates, struct candidate candidate, size_t count) {
  if (candidates->count == count || candidate_is_default(&candidate))
    return;
  VECTOR_EACH (other, *candidates)
    if (are_same(other, &candidate))
      return;
  VECTOR_PUSH(*candidates, candidate);
}

candidate_vector candidates_choose(const struct settings *settings, bool with_pipelines,
                                   size_t count) {
  const char *open[ASPECT_COUNT][MOST_CHOICES] = {0};
  candidate_vector candidates = {0};
  for (size_t i = 0; i < MOST_CHOICES; i++)
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
      if ((aspect == ASPECT_PIPELINE && !with_pipelines) || !is_open(settings, choices[aspect][i]))
        continue;
      struct candidate single = {0};
      single.options[aspect] = open[aspect][i] = choices[aspect][i];
      add(&candidates, single, count);
    }
  struct random random = {settings->explore.random_seed};
  for (size_t draw = 0; draw < DRAWS_PER_CANDIDATE * count; draw++) {
    struct candidate mixture = {0};
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
      if (random_below(&random, 4))
        mixture.options[aspect] = open[aspect][random_below(&random, MOST_CHOICES)];
    add(&candidates, mixture, count);
  }
  return candidates;
}

bool candidate_may_erase_bugs(const struct candidate *candidate) {
  const char *option = candidate->options[ASPECT_PIPELINE];
  struct pipeline pipeline = {0};
  struct error ignored;
  bool erases = option && pipeline_add(&pipeline, option + strlen("--passes="), &ignored) &&
                pipeline.effect > PASS_KEEPS_FINDINGS;
  pipeline_free(&pipeline);
  return erases;
}

string_vector candidate_options(const struct candidate *candidate) {
  string_vector options = {0};
  for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
    if (candidate->options[aspect])
      VECTOR_PUSH(options, candidate->options[aspect]);
  return options;
}

char *candidate_describe(const struct candidate *candidate) {
  string_vector options = candidate_options(candidate);
  byte_vector text = {0};
  VECTOR_EACH (option, options)
    text_append_format(&text, "%s%s", text.count ? " " : "", *option);
  if (!text.count)
    text_append_format(&text, "the default");
  VECTOR_FREE(options);
  return text_take(&text);
}
