#include "features/combinations.h"

#include "base/vector.h"

#include <string.h>

enum effect {
  REFUSED,     // the command is an error
  STANDS_DOWN, // the run goes on without the first, and says so
};

#define REDUCTIONS (MODE(MERGE) | MODE(PRUNE) | MODE(SUMMARIES))
#define FUZZING (MODE(MUTATION) | MODE(DICT))

// A row holds for each of its first modes with each of its second. Add one only where the two
// contradict each other, and not where it would take work to make them combine.
// clang-format off
static const struct conflict {
  mode_set first, second;
  enum effect effect;
  const char *reason;
} conflicts[] = {
  {MODE(EXACT), REDUCTIONS | FUZZING | MODE(LAZY) | MODE(BRANCH_PASSES), REFUSED,
   "it follows every path of the code as it is given, each on its own"},
  {MODE(FOLLOW), MODE(SEEDS) | FUZZING | MODE(AFL_SYNC), REFUSED,
   "it runs only the test that it is given, and those are for a search"},
  {MODE(KLEE_REPLAY), MODE(KLEE_SEEDS), REFUSED,
   "it runs only the tests that it is given, and seeds start a search"},
  {MODE(DIFF), MODE(FAILING_ALLOCATIONS), REFUSED,
   "nothing says which allocation of one version is which of the other"},
  {MODE(DIFF), MODE(NATIVE), REFUSED,
   "what the two versions do to a library's own state cannot be compared"},
  {MODE(DIFF), MODE(FIRMWARE), REFUSED,
   "nothing says which read or interrupt of one version is which of the other"},
  {MODE(DIFF), MODE(PROPERTY), REFUSED,
   "a property is a question about one program"},
  {MODE(SPLIT), MODE(AFL_SYNC), REFUSED,
   "shards do not communicate, so they cannot share out a fuzzer's new inputs"},
  {MODE(NATIVE), MODE(32_BITS), REFUSED,
   "a library shares the program's memory, and only 64-bit ones are loaded"},
  {MODE(KLEE), MODE(JOBS) | MODE(MPI), REFUSED,
   "KLEE's limits on forks and tests are those of one process"},
  {MODE(KLEE), MODE(REQUIRE_SAFE) | MODE(MIN_COVERAGE), REFUSED,
   "its exit status is KLEE's"},
  {MODE(LC3), REDUCTIONS | MODE(MUTATION), REFUSED,
   "it counts each path's steps, and looks at each for the smallest input"},

  {REDUCTIONS | FUZZING | MODE(LAZY), MODE(THREADS), STANDS_DOWN,
   "once a path has threads, each of its accesses counts towards races and schedules"},
  {REDUCTIONS, MODE(LAZY), STANDS_DOWN,
   "once a path has a made-up value, it may not be real, so it can stand for no other"},
  {MODE(PRUNE) | MODE(SUMMARIES), MODE(PROMISES), STANDS_DOWN,
   "using such a pointer makes new input, which no earlier path stands for"},
  {MODE(PRUNE), MODE(DIFF), STANDS_DOWN,
   "the comparison reads all that a path leaves, so none is pruned; hangs are still found"},
  {MODE(INDUCTION), MODE(EXACT), STANDS_DOWN, "--exact follows every turn"},
  {MODE(INDUCTION), MODE(FAULT_PASSES), STANDS_DOWN, "passes may have changed the program's faults"},
  {MODE(INDUCTION), MODE(TARGET), STANDS_DOWN, "--target may need any number of turns"},
  {MODE(INDUCTION), MODE(FOLLOW), STANDS_DOWN, "only given inputs are run"},
  {MODE(INDUCTION), MODE(FIRMWARE), STANDS_DOWN, "a handler or a device may act between turns"},
  {MODE(INDUCTION), MODE(THREADS), STANDS_DOWN, "the program has threads, which may change anything between turns"},
};
// clang-format on

#define X(NAME, name) name,
static const char *const names[] = {MODES(X)};
#undef X

const char *mode_name(mode_set mode) { return names[__builtin_ctzll(mode)]; }

mode_set mode_named(const char *name) {
  for (unsigned bit = 0; bit < MODE_COUNT; bit++)
    if (strcmp(names[bit], name) == 0)
      return (mode_set)1 << bit;
  return 0;
}

static const struct conflict *find(mode_set first, mode_set second, enum effect effect) {
  for (const struct conflict *row = conflicts; row != conflicts + COUNT_OF(conflicts); row++)
    if (row->effect == effect && row->first & first && row->second & second)
      return row;
  return NULL;
}

bool modes_combine(mode_set modes, struct error *error) {
  const struct conflict *row = find(modes, modes, REFUSED);
  if (row && error)
    fail(error, "%s cannot go with %s: %s", mode_name(row->first & modes),
         mode_name(row->second & modes), row->reason);
  return !row;
}

const char *mode_obstacle(mode_set mode, mode_set others) {
  const struct conflict *row = find(mode, others, STANDS_DOWN);
  return row ? row->reason : NULL;
}

static void print_cell(FILE *out, mode_set modes) {
  for (; modes; modes &= modes - 1)
    fprintf(out, " %s%s", mode_name(modes), modes & (modes - 1) ? "," : " |");
}

void combinations_print(FILE *out) {
  fputs("| This | With | Is | Because |\n|---|---|---|---|\n", out);
  for (const struct conflict *row = conflicts; row != conflicts + COUNT_OF(conflicts); row++) {
    fputc('|', out);
    print_cell(out, row->first);
    print_cell(out, row->second);
    fprintf(out, " %s | %s |\n", row->effect == REFUSED ? "refused" : "left out", row->reason);
  }
}
