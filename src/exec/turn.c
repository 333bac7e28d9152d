// Gives states their turns.
#include "exec/turn.h"

#include "exec/branch.h"
#include "exec/interpreter/interpret.h"
#include "exec/interpreter/step.h"
#include "exec/jit/jit.h"
#include "exec/tracing/profiler.h"

// The budget is what is left of the turn, or less if the profile's next sample comes first. Returns
// by how much that sample comes later.
static int64_t split_budget(struct exec *exec, int64_t turn) {
  exec->budget = turn < exec->profile.countdown ? turn : exec->profile.countdown;
  exec->reserve = turn - exec->budget;
  exec->profile.is_stale = false;
  return exec->profile.countdown - exec->budget;
}

// Takes the sample if it is due, and returns what is left of the turn.
static int64_t join_budget(struct exec *exec, int64_t spare) {
  exec->profile.countdown = exec->budget + spare;
  if (exec->profile.countdown <= 0) {
    if (exec->profile.is_stale && exec->profile.is_on)
      profile_enter(exec, exec_index(exec, exec->thread->next));
    profile_sample(exec);
  }
  return exec->budget + exec->reserve;
}

void exec_switch(struct exec *exec, struct state *state) {
  if (exec->state != state)
    pager_close_all(&exec->pager);
  exec->state = state;
  if (UNLIKELY(state->memory.globals < exec->program->globals.count))
    memory_add_globals(&exec->pager, &state->memory, exec->program);
  exec->thread = state_thread(state);
  exec->at = exec->thread->next;
}

bool exec_solve_pending(struct exec *exec, struct state *state) {
  exec_switch(exec, state);
  if (exec->profile.is_on)
    profile_enter(exec, state->site);
  int64_t spare = split_budget(exec, 0);
  bool feasible = solve_pending(exec);
  join_budget(exec, spare);
  return feasible;
}

void exec_resume(struct exec *exec, struct state *state) {
  exec_switch(exec, state);
  TELL(exec, resumes);
}

bool exec_enter(struct exec *exec, struct state *state) {
  if (state->pending && !exec_solve_pending(exec, state))
    return false;
  state_set(state, STATE_HAS_RUN, true);
  exec_resume(exec, state);
  TELL(exec, enters);
  if (UNLIKELY(state->past.script) && !state->ending)
    exec->request = exec_follow_script;
  return true;
}

void exec_leave(struct exec *exec) {
  struct state *state = exec->state;
  TELL(exec, leaves);
  pager_untrack(&exec->pager);
  state->site = exec_index(exec, exec->thread->next);
  if (!state->ending)
    current_call_path(exec); // which searchers read
}

void exec_pause(struct exec *exec) { exec->request = exec_pause; }

void exec_follow_script(struct exec *exec) {
  if (exec->state->ending)
    return;
  int64_t spare = split_budget(exec, 0);
  script_follow(exec);
  join_budget(exec, spare);
}

// Returns what that has cost, in instructions.
static int64_t serve_request(struct exec *exec) {
  void (*request)(struct exec *) = exec->request;
  uint64_t before = counters_effort(exec->counters);
  exec->request = NULL;
  request(exec);
  return (int64_t)(counters_effort(exec->counters) - before) / INSTRUCTION_EFFORT;
}

// Returns how many instructions it has run beyond those that were asked for.
static int64_t advance(struct exec *exec, int64_t instructions, int64_t extension) {
  struct state *state = exec->state;
  for (;;) {
    if (exec->request)
      instructions -= serve_request(exec);
    if (instructions + extension <= 0 || state->ending || state->pending || exec->request ||
        atomic_load_explicit(exec->options.stop, memory_order_relaxed))
      return -instructions;
    int64_t spare = split_budget(exec, instructions + extension);
    bool has_stepped = true;
    if (!state_is(state, STATE_PROBE))
      has_stepped = interpret(exec, extension);
    else if (step(exec))
      exec_end(exec, ENDING_DROPPED);
    instructions = join_budget(exec, spare) - extension;

    extension = has_stepped ? 0 : extension;
    if (!has_stepped)
      jit_sample(exec);
  }
}

void exec_advance(struct exec *exec, int64_t instructions) { advance(exec, instructions, 0); }

void exec_extend_turn(struct exec *exec, uint64_t instructions, uint64_t bytes) {
  exec->extension = instructions;
  exec->most_bytes = bytes ? exec->pool->bytes + bytes : UINT64_MAX;
}

void exec_run(struct exec *exec, struct state *state, uint64_t budget, state_vector *forks) {
  uint64_t extension = min_u64(exec->extension, state->streak / 2);
  exec->extension = 0;
  exec->most_bytes = extension ? exec->most_bytes : UINT64_MAX;
  exec->forks = forks;
  if (!ALL_AGREE(exec, turn_starts, state) || !exec_enter(exec, state))
    return;
  uint64_t steps = exec->steps;
  int64_t overrun = advance(exec, (int64_t)budget, (int64_t)extension);
  state->streak = (uint32_t)min_u64(
      steps == exec->steps ? state->streak + budget + extension : state->streak / 2, UINT32_MAX);
  exec->most_bytes = UINT64_MAX;
  TELL(exec, turn_ends, 1 + (overrun > 0 ? min_u64((uint64_t)overrun, extension) / budget : 0));
  exec_leave(exec);
}
