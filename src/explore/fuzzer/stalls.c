// Says where a fuzzer that finds nothing more is stuck, and what may help.
#include "explore/fuzzer/fuzzer.h"
#include "features/fuzz/traces.h"

#include <inttypes.h>

enum {
  LEAST_EFFORT = 1 << 30, // a second or so
  MOST_STALLS = 3,
  LEAST_BEHIND = 64, // instructions
  MOST_BEHIND = 1 << 16,
};

struct stall {
  uint32_t edge, behind;
};

// How many instructions of the user's that have not run lie behind the edge.
static uint32_t count_behind(const struct exec *exec, uint32_t edge, uint32_t *visits) {
  const struct program *program = exec->program;
  uint32_t branch = exec->edges.branches.at[edge], count = 0;
  u32_vector work = {0};
  VECTOR_PUSH(work,
              edge_target(program, &program->code.at[branch], edge - exec->edges.firsts[branch]));
  while (work.count && count < MOST_BEHIND) {
    uint32_t instruction = VECTOR_POP(work);
    if (!exec->coverage.uncovered[instruction] || visits[instruction] == edge)
      continue;
    visits[instruction] = edge;
    count++;
    flow_successors(program, instruction, &work);
    const struct function *callee = flow_exact_callee(program, &program->code.at[instruction]);
    for (uint32_t i = callee && !callee->in_runtime ? callee->entry : 0; i && i < callee->end; i++)
      if (exec_is_coverable(program, i)) {
        VECTOR_PUSH(work, i);
        break;
      }
  }
  VECTOR_FREE(work);
  return count;
}

static void find_stalls(const struct fuzzer *fuzzer, struct stall stalls[MOST_STALLS]) {
  const struct exec *exec = fuzzer->runner.exec;
  uint32_t *visits = xcalloc(exec->program->code.count, sizeof *visits);
  for (uint32_t edge = 1; edge < exec->edges.branches.count; edge++) {
    if (fuzzer->corpus.was_taken[edge] || exec->coverage.uncovered[exec->edges.branches.at[edge]])
      continue;
    struct stall stall = {edge, count_behind(exec, edge, visits)};
    for (unsigned i = 0; i < MOST_STALLS && stall.behind >= LEAST_BEHIND; i++) {
      if (exec->edges.branches.at[stalls[i].edge] == exec->edges.branches.at[edge])
        break;
      if (stall.behind > stalls[i].behind) {
        struct stall lesser = stalls[i];
        stalls[i] = stall;
        stall = lesser;
      }
    }
  }
  free(visits);
}

static const char *advice_for(const struct fuzzer *fuzzer, uint32_t edge) {
  const uint8_t *tries = traces_of(fuzzer->runner.exec)->tries;
  if (tries && tries[edge])
    return "the solver found no input for it, so try --seeds with one that gets past it";
  return fuzzer->run->options->max_length
             ? "no byte of the input decides it directly, so try --seeds, --dict or a larger "
               "--max-length, or have the harness set the option that it tests"
             : "no byte of the input decides it directly, so try --seeds, --dict or larger inputs";
}

void fuzzing_conclude(struct run *run) {
  const struct fuzzer *fuzzer = run->fuzzing.fuzzer;
  uint64_t effort = fuzzer && run->fuzzing.is_on ? runner_effort(&fuzzer->runner) : 0;
  if (effort < LEAST_EFFORT || effort < 2 * fuzzer->effort_at_find || !run_waiting(run))
    return;
  const struct exec *exec = fuzzer->runner.exec;
  struct stall stalls[MOST_STALLS] = {0};
  find_stalls(fuzzer, stalls);
  for (const struct stall *stall = stalls; stall != stalls + MOST_STALLS && stall->edge; stall++) {
    uint32_t location = exec->program->code_locations.at[exec->edges.branches.at[stall->edge]];
    struct place place = place_of(exec->program, program_user_location(exec->program, location));
    char *text = xformat("the run has stalled, and %" PRIu32
                         " instructions that have not run lie behind this branch; %s",
                         stall->behind, advice_for(fuzzer, stall->edge));
    ledger_say(&run->ledger, &place, text);
    free(text);
  }
}
