// Lazy expansion, after Majumdar and Sen. A call of a chosen function first gives a made-up value,
// which makes its path abstract. An abstract path reports nothing and covers nothing.
//
// If it meets a fault or new code, it is realised: a copy of the state at its first such call gets
// the abstract path's constraints and runs the callees, keeping the inputs on which they return
// the made-up values. That is a real path, whatever the callees do.
#include "exec/executor.h"

enum { MOST_REALISATIONS = 16 }; // for one instruction of new code

// It is copied before it is changed.
struct lazy {
  uint32_t references;
  struct lazy_start {
    uint32_t references;
    struct state *state;
  } *start;             // NULL if the path is a real one
  uint32_t instruction; // new code that the abstract path ran, or 0
  enum finding_kind kind;
  uint32_t location; // of the fault that it is realised for, or 0
  // The call that a real path is in.
  const struct instruction *call;
  uint32_t stack_bytes, first_input;
};

bool lazy_is_abstract(const struct state *state) {
  return state->reduced.lazy && state->reduced.lazy->start;
}

void lazy_release(struct exec *exec, struct lazy *lazy) {
  if (!lazy || --lazy->references)
    return;
  if (lazy->start && !--lazy->start->references) {
    exec_release(exec, lazy->start->state);
    free(lazy->start);
  }
  free(lazy);
}

void lazy_mark(struct exec *exec, struct map *seen, const struct lazy *lazy) {
  if (lazy && lazy->start && first_visit(seen, lazy->start, 2))
    exec_mark(exec, seen, lazy->start->state);
}

static struct lazy *edit(struct exec *exec, struct state *state) {
  struct lazy *old = state->reduced.lazy, *lazy = xcalloc(1, sizeof *lazy);
  if (old)
    *lazy = *old;
  if (lazy->start)
    lazy->start->references++;
  lazy->references = 1;
  lazy_release(exec, old);
  return state->reduced.lazy = lazy;
}

// The values are input bytes that no test holds.
static term_t made_up(struct exec *exec, uint32_t *input, unsigned width) {
  term_t term = term_input(exec->terms, (*input)++);
  while (term_width(exec->terms, term) < width)
    term = term_concat(exec->terms, term_input(exec->terms, (*input)++), term);
  return term_extract(exec->terms, term, 0, width);
}

bool lazy_call(struct exec *exec) {
  struct state *state = exec->state;
  const struct instruction *at = exec->at;
  const uint32_t *widths = program_widths(exec->program, at->extra);
  const struct lazy *lazy = state->reduced.lazy;
  if (state->is_trial || state->given || exec->reducer.depth || (lazy && lazy->call))
    return call(exec);
  if (!lazy) {
    struct lazy_start *start = xmalloc(sizeof *start);
    prune_spoil(exec);
    current_call_path(exec); // which searchers read
    *start = (struct lazy_start){1, exec_snapshot(exec, state, path_share(state->path))};
    start->state->reduced.untested = event_share(state->reduced.untested);
    start->state->reduced.selectors = event_share(state->reduced.selectors);
    edit(exec, state)->start = start;
    // A real path will have the test for what this one has found so far.
    if (coverage_needs_test(exec, state))
      state->reduced.lazy->instruction = exec_index(exec, at + 1);
    state->covered_new = false;
  }
  uint32_t first_input = state->input_bytes;
  bool is_abstract = lazy_is_abstract(state);
  for (uint32_t i = 0; i < flow_result_count(exec->program, at); i++) {
    term_t value = made_up(exec, &state->input_bytes, widths[i]);
    if (is_abstract)
      exec_operand(exec, at->result)[i] = value_from(exec->terms, value, TERM_NONE, ORIGIN_NONE);
  }
  if (is_abstract) {
    note_loss(exec, LOSS_LAZY_CALL, exec->program->functions.at[at->a].name);
    exec->thread->next = exec->at + 1;
    return true;
  }
  struct lazy *real = edit(exec, state);
  real->call = at;
  real->stack_bytes = exec->thread->frame->stack_bytes;
  real->first_input = first_input;
  watch_add(exec, exec->at + 1, WATCH_LAZY_RETURN);
  return call(exec);
}

bool lazy_return(struct exec *exec) {
  const struct lazy *lazy = exec->state->reduced.lazy;
  const struct instruction *at = exec->at - 1;
  if (!lazy || lazy->call != at || lazy->stack_bytes != exec->thread->frame->stack_bytes)
    return true;
  uint32_t input = lazy->first_input;
  edit(exec, exec->state)->call = NULL;
  for (uint32_t i = 0; i < flow_result_count(exec->program, at); i++) {
    unsigned width = program_widths(exec->program, at->extra)[i];
    term_t result = value_term(exec->terms, exec_operand(exec, at->result)[i], width);
    if (!assume(exec, term_binary(exec->terms, TERM_EQ, result, made_up(exec, &input, width))))
      return false;
  }
  return true;
}

static struct lazy *realise(struct exec *exec, struct path *path) {
  struct state *real =
      state_fork(exec->pool, exec->state->reduced.lazy->start->state, path_share(path));
  reduced_share(&real->reduced);
  real->leaf = exec->state->leaf;
  real->site = exec_index(exec, exec->at);
  fork_tree_place(exec, real, exec->at);
  VECTOR_PUSH(*exec->forks, real);
  exec->counters->realisations++;
  return edit(exec, real);
}

void lazy_note_fault(struct exec *exec, const struct fault *fault) {
  struct lazy *real = realise(exec, fault->witness);
  real->kind = fault->kind;
  real->location = fault->location;
}

void lazy_note_new_code(struct exec *exec, uint32_t instruction) {
  if (map_get(&exec->reducer.realisations, instruction) < MOST_REALISATIONS &&
      exec->state->reduced.lazy->instruction != instruction)
    edit(exec, exec->state)->instruction = instruction;
}

// Once one real path has shown what they were all made for, the others have no use.
void lazy_start_turn(struct exec *exec) {
  const struct state *state = exec->state;
  const struct lazy *lazy = state->reduced.lazy;
  if (lazy->start || state->covered_new)
    return;
  if (lazy->location ? !exec->hooks.wanted(exec->hooks.context, lazy->kind, lazy->location)
                     : coverage_is_settled(exec, lazy->instruction))
    exec_end(exec, ENDING_DROPPED);
}

void lazy_end_turn(struct exec *exec) {
  struct state *state = exec->state;
  const struct lazy *lazy = state->reduced.lazy;
  if (!lazy->start || !state->ending)
    return;
  uint32_t instruction = lazy->instruction;
  if (instruction && !state->pending && !coverage_is_settled(exec, instruction) &&
      (*map_slot(&exec->reducer.realisations, instruction))++ < MOST_REALISATIONS)
    realise(exec, state->path)->instruction = instruction;
  state->ending = ENDING_DROPPED;
}
