// Says what the evidence against a costly function or line is, and what to try.
#include "base/system/file.h"
#include "base/text.h"
#include "report/profile/profile.h"
#include "store/sources/module_place.h"

#include <inttypes.h>

enum { MOST_ADVISED = 3 };

bool advice_is_due(const struct ranking *ranking, size_t rank) {
  const struct ranked *entry = ranking_at(ranking, rank), *first = ranking_at(ranking, 0);
  return rank < MOST_ADVISED && entry->evidence.weight > first->evidence.weight / 20;
}

const char *advice_antipattern(const struct ranked *entry) {
#define X(NAME, antipattern) antipattern,
  static const char *const antipatterns[] = {CAUSES(X)};
#undef X
  return antipatterns[entry->cause];
}

static void describe(byte_vector *text, const struct ranked *entry) {
  const struct costs *costs = &entry->evidence.costs;
  double charged = (double)costs->charged_nanoseconds / 1e9;
  switch (entry->cause) {
  case CAUSE_BRANCHES:
    text_append_format(text, "Its branches forked %" PRIu64 " times", costs->forks);
    break;
  case CAUSE_LIBRARY:
    text_append_format(text, "The C library forked %" PRIu64 " times for it", costs->forks);
    break;
  case CAUSE_SHAPES:
    text_append_format(text, "It forked %" PRIu64 " times on which object or size it had",
                       costs->forks);
    break;
  case CAUSE_UNUSED_TERMS:
    text_append_format(text, "%" PRIu64 " of its %" PRIu64 " terms never reached the solver",
                       entry->costs.unused_terms, entry->costs.terms);
    break;
  case CAUSE_FORMULAS:
    text_append_format(text, "It made %" PRIu64 " terms, which cost the solver %.2f s",
                       costs->terms, charged);
    break;
  case CAUSE_CONCRETE:
    text_append_format(text, "It ran for %.2f s on concrete values",
                       (double)costs->nanoseconds / 1e9);
    break;
  case CAUSE_INDEX:
  case CAUSE_WIDE_INDEX:
    text_append_format(
        text, "It used a symbolic index %" PRIu64 " times, over %" PRIu64 " places on average",
        costs->merges, costs->merge_cases / costs->merges);
    break;
  case CAUSE_LENGTH:
    text_append_format(text, "It copied or filled a symbolic number of bytes %" PRIu64 " times",
                       costs->merges);
    break;
  case CAUSE_SPLITS:
    text_append_format(text, "Its case splits forked %" PRIu64 " times", costs->forks);
    break;
  case CAUSE_NONLINEAR:
    text_append_format(
        text, "Multiplying, dividing or shifting by a variable cost the solver %.2f s", charged);
    break;
  case CAUSE_FLOATS:
    text_append_format(text, "Symbolic floating point cost the solver %.2f s", charged);
    break;
  case CAUSE_ONE_SIDED:
    text_append_format(text, "It asked %" PRIu64 " questions for only %" PRIu64 " forks",
                       entry->costs.queries, entry->costs.forks);
    break;
  case CAUSE_COUNT: __builtin_unreachable();
  }
}

static const char *const remedies[CAUSE_COUNT] = {
    [CAUSE_BRANCHES] =
        "Compute the result without branching, as in 'count += (a == b)', or try "
        "'--enable merge' or '--enable prune', which follow fewer paths. "
        "If that is a loop's test, bound its count with tine_assume() or --loop-bound.",
    [CAUSE_SPLITS] = "Split only on what has few values, or narrow it first with tine_assume().",
    [CAUSE_LIBRARY] =
        "It forks at each character or comparison: keep the data as numbers or with its "
        "length, or fix what does not matter with tine_concretize().",
    [CAUSE_SHAPES] = "Keep the data in one array of a fixed size, and refer to it by index "
                     "instead of by pointer; or narrow the choices with tine_assume().",
    [CAUSE_UNUSED_TERMS] = "Compute them only where they are needed, or try '--passes O1', which "
                           "removes some dead code.",
    [CAUSE_FORMULAS] = "Look for a shorter formula, or fix the inputs that do not matter with "
                       "tine_concretize().",
    [CAUSE_CONCRETE] = "If each path repeats that work, do it before the first fork; or try "
                       "'--passes O2'.",
    [CAUSE_WIDE_INDEX] = "Each access costs as much as the array is long: keep a short list of the "
                         "entries in use, compute an entry instead of looking it up, or narrow the "
                         "index with tine_assume() or tine_split().",
    [CAUSE_LENGTH] = "Each byte that may be past the end becomes conditional: make the length "
                     "concrete first, as in 'n = tine_split(n)'.",
    [CAUSE_INDEX] = "Make the index concrete first, as in 'i = tine_split(i)', or raise "
                    "--max-index-forks.",
    [CAUSE_NONLINEAR] = "If an operand has few values, make it concrete first, as in "
                        "'n = tine_split(n)'.",
    [CAUSE_FLOATS] = "Keep the quantity as an integer, or fix it with tine_concretize().",
    [CAUSE_ONE_SIDED] =
        "A value that is all but fixed stays symbolic: make it concrete where it is "
        "computed, as in 'n = tine_split(n)'.",
};

char *advice_text(const struct ranked *entry) {
  byte_vector text = {0};
  describe(&text, entry);
  const struct place *at = &entry->evidence.place;
  if (at->line)
    text_append_format(&text, ", mostly at " PLACE_FORMAT,
                       PLACE_WORDS(file_base_name(at->file), at->line));
  if (entry->evidence.library)
    text_append_format(&text, ", in %s", entry->evidence.library);
  text_append_format(&text, ". %s", remedies[entry->cause]);
  return text_take(&text);
}
