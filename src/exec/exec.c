// Makes executors and first states, and gives states their turns.
#include "exec/executor.h"
#include "exec/induction/proof.h"
#include "exec/promise.h"

#include <string.h>

struct exec *exec_new(struct program *program, struct solver *solver, struct pool *pool,
                      struct counters *counters, const struct exec_options *options,
                      const struct exec_hooks *hooks) {
  struct exec *exec = xcalloc(1, sizeof *exec);
  exec->program = program;
  exec->terms = program->terms;
  exec->solver = solver;
  exec->pool = pool;
  exec->counters = counters;
  exec->options = *options;
  exec->hooks = *hooks;
  exec->pointer_width = 8 * program->pointer_bytes;
  pager_init(&exec->pager, pool, exec->terms, program->pointer_bytes);
  VECTOR_PUSH(exec->fork_tree, (struct fork_tree_node){0});
  call_paths_start(exec);
  coverage_start(exec);
  profile_start(exec);
  reducer_start(exec);
  return exec;
}

void exec_free(struct exec *exec) {
  reducer_free(exec);
  fuzz_calls_free(exec);
  struct lineages *lineages = &exec->lineages;
  if (lineages->at_first_input)
    exec_release(exec, lineages->at_first_input);
  term_notes_free(&lineages->saved);
  term_notes_free(&lineages->digests);
  VECTOR_FREE(lineages->chain);
  VECTOR_FREE(lineages->contents);
  VECTOR_FREE(lineages->finished);
  map_free(&lineages->known);
  free(lineages->reaches_change);
  thread_search_free(&exec->thread_search);
  pager_free(&exec->pager);
  free(exec->coverage.uncovered);
  free(exec->coverage.first_runs);
  VECTOR_FREE(exec->coverage.discoveries);
  free(exec->waypoints);
  profile_free(&exec->profile);
  VECTOR_FREE(exec->fork_tree);
  VECTOR_FREE(exec->call_paths);
  VECTOR_FREE(exec->entries);
  map_free(&exec->call_path_children);
  map_free(&exec->warned);
  map_free(&exec->capped_sizes);
  subobjects_free(&exec->subobjects);
  native_mirrors_free(exec);
  map_free(&exec->routes);
  map_free(&exec->repeats);
  index_forks_free(&exec->index_forks);
  host_files_free(&exec->host_files);
  free(exec);
}

static struct object *new_static(struct exec *exec, struct state *state, uint64_t size) {
  struct object *object = memory_allocate(&exec->pager, &state->memory, ZONE_STATIC, 0, size, 16);
  object->zeroed = true;
  return object;
}

// An array of pointers to copies of the strings, and then a null pointer.
static struct value new_strings(struct exec *exec, struct state *state,
                                const string_vector *strings) {
  uint32_t step = exec->program->pointer_bytes;
  struct object *array = new_static(exec, state, (strings->count + 1) * step);
  for (size_t i = 0; i < strings->count; i++) {
    size_t length = strlen(strings->at[i]);
    struct object *text = new_static(exec, state, length + 1);
    object_write_bytes(&exec->pager, text, 0, (const uint8_t *)strings->at[i], length);
    object_write(&exec->pager, array, i * step, step, value_pointer(text->address, text->origin));
  }
  return value_pointer(array->address, array->origin);
}

struct state *exec_start(struct exec *exec, const string_vector *arguments) {
  struct state *state =
      state_new(exec->pool, path_new(exec->solver), memory_new(&exec->pager, exec->program));
  const struct function *start = &exec->program->functions.at[exec->program->start];
  struct frame *frame = frame_enter(exec->pool, state_thread(state), NULL, start);
  frame->call_path = 1;
  frame->registers[0] = value_word(arguments->count);
  frame->registers[1] = new_strings(exec, state, arguments);
  frame->registers[2] = new_strings(exec, state, &exec->options.environment);
  state_thread(state)->next = exec->program->code.at + start->entry;
  state->site = start->entry;
  if (exec->options.native)
    native_note_effects(state, exec->options.native->load_effects & NATIVE_PRINTED);
  return state;
}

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
    if (exec->profile.is_stale)
      profile_enter(exec, exec_index(exec, exec->thread->next));
    profile_sample(exec);
  }
  return exec->budget + exec->reserve;
}

void exec_switch(struct exec *exec, struct state *state) {
  if (exec->state != state)
    pager_close_all(&exec->pager);
  exec->state = state;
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

bool exec_enter(struct exec *exec, struct state *state) {
  if (state->pending && !exec_solve_pending(exec, state))
    return false;
  exec_switch(exec, state);
  state->has_run = true;
  prune_follow(exec);
  reduce_start_turn(exec);
  if (UNLIKELY(state->script) && !state->ending)
    exec->request = REQUEST_SCRIPT;
  else if (UNLIKELY(exec->lineages.reaches_change) && !state->ending && !state->threads)
    finished_skip(exec);
  return true;
}

void exec_leave(struct exec *exec) {
  struct state *state = exec->state;
  prune_pause(exec);
  state->site = exec_index(exec, exec->thread->next);
  if (!state->ending)
    current_call_path(exec); // which searchers read
}

static void serve_request(struct exec *exec) {
  bool has_region = exec->request == REQUEST_REGION;
  exec->request = REQUEST_NONE;
  if (has_region) {
    reduce_region(exec);
  } else if (!exec->state->ending) {
    int64_t spare = split_budget(exec, 0);
    script_follow(exec);
    join_budget(exec, spare);
  }
}

void exec_advance(struct exec *exec, int64_t instructions) {
  struct state *state = exec->state;
  for (;;) {
    if (exec->request == REQUEST_REGION || exec->request == REQUEST_SCRIPT) {
      uint64_t before = counters_effort(exec->counters);
      serve_request(exec);
      instructions -= (int64_t)(counters_effort(exec->counters) - before) / INSTRUCTION_EFFORT;
    }
    if (instructions <= 0 || state->ending || state->pending || exec->request ||
        atomic_load_explicit(exec->options.stop, memory_order_relaxed))
      return;
    int64_t spare = split_budget(exec, instructions);
    if (!state->is_probe)
      interpret(exec);
    else if (step(exec))
      exec_end(exec, ENDING_DROPPED);
    instructions = join_budget(exec, spare);
  }
}

void exec_run(struct exec *exec, struct state *state, uint64_t budget, state_vector *forks) {
  exec->forks = forks;
  if ((UNLIKELY(exec->options.proof) && cut_pending(exec, state)) || !exec_enter(exec, state))
    return;
  if (state->steps_left == 1)
    lose(exec, LOSS_CYCLIC_INPUT, "");
  bool is_limited = state->steps_left > 1;
  uint64_t steps_before = exec->counters->instructions;
  exec_advance(exec, (int64_t)budget);
  if (is_limited)
    promises_count_steps(exec, exec->counters->instructions - steps_before);
  reduce_end_turn(exec);
  exec_leave(exec);
}

fork_tree *exec_fork_tree(struct exec *exec) { return &exec->fork_tree; }

struct state *exec_snapshot(struct exec *exec, const struct state *state, struct path *path) {
  pager_protect_all(&exec->pager);
  struct state *copy = state_fork(exec->pool, state, path);
  copy->lineage = copy->script = NULL;
  copy->reduced = (struct reduced){.awaits_signal = state->reduced.awaits_signal};
  return copy;
}

struct state *exec_copy(struct exec *exec, const struct state *state) {
  struct state *copy = exec_snapshot(exec, state, path_share(state->path));
  copy->reduced = state->reduced;
  copy->reduced.span = NULL;
  reduced_share(&copy->reduced);
  return copy;
}

void exec_release(struct exec *exec, struct state *state) {
  if (exec->state == state)
    exec->state = NULL;
  if (!state->ending)
    lineage_spoil(state->lineage);
  lineage_release(exec, state->lineage);
  lineage_release(exec, state->script);
  reduced_release(exec, state);
  if (UNLIKELY(state->threads))
    threads_release(exec, state->threads);
  state_free(exec->pool, exec->solver, state);
}
