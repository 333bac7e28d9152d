// Lazy expansion, after Majumdar and Sen. A call of a chosen function first gives a made-up value,
// which makes its path abstract. An abstract path reports nothing and covers nothing.
//
// If it meets a fault or new code, it is realised: a copy of the state at its first such call gets
// the abstract path's constraints and runs the callees, keeping the inputs on which they return
// the made-up values. That is a real path, whatever the callees do.
#include "features/lazy.h"

#include "exec/branch.h"
#include "exec/builtins/inputs.h"
#include "exec/checks/fault.h"
#include "exec/copy.h"
#include "exec/tracing/waypoints.h"
#include "features/concolic/seeds.h"
#include "features/obstacle.h"
#include "features/threads/threads.h"
#include "ir/growth.h"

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

// A state's part: NULL until it makes such a call.
static struct lazy **lazy_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_lazy);
}

struct expander {
  struct map realisations; // from an instruction of new code, to how many there have been for it
  bool has_made_up;
};

static struct expander *expander_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_lazy);
}

static struct map *realisations_of(const struct exec *exec) {
  return &expander_of(exec)->realisations;
}

static void release(struct exec *exec, struct lazy *lazy) {
  if (!lazy || --lazy->references)
    return;
  if (lazy->start && !--lazy->start->references) {
    exec_release(exec, lazy->start->state);
    free(lazy->start);
  }
  free(lazy);
}

static struct lazy *edit(struct exec *exec, struct state *state) {
  struct lazy *old = *lazy_of(exec, state), *lazy = xcalloc(1, sizeof *lazy);
  if (old)
    *lazy = *old;
  tree_retain(lazy->start);
  lazy->references = 1;
  release(exec, old);
  state_set(state, STATE_ALONE, true);
  return *lazy_of(exec, state) = lazy;
}

// The values are input bytes that no test holds.
static term_t made_up(struct exec *exec, uint32_t *input, unsigned width) {
  term_t term = term_input(exec->terms, (*input)++);
  while (term_width(exec->terms, term) < width)
    term = term_concat(exec->terms, term_input(exec->terms, (*input)++), term);
  return term_extract(exec->terms, term, 0, width);
}

static bool is_lazy(const struct exec *exec, const struct instruction *call) {
  VECTOR_EACH (function, feature_options(exec)->reduce.lazy_functions)
    if (*function == call->a)
      return true;
  return false;
}

static void become_abstract(struct exec *exec) {
  struct state *state = exec->state;
  struct lazy_start *start = xmalloc(sizeof *start);
  if (!expander_of(exec)->has_made_up)
    obstacle_met(exec, MODE(LAZY));
  expander_of(exec)->has_made_up = true;
  stand_apart(exec);
  current_call_path(exec); // which searchers read
  *start = (struct lazy_start){1, exec_copy(exec, state)};
  tree_retain(start->state->lineage = state->lineage);
  struct lazy *lazy = edit(exec, state);
  lazy->start = start;
  state_set(state, STATE_SUPPOSING, true);
  // A real path will have the test for what this one has found so far.
  if (coverage_needs_test(exec, state))
    lazy->instruction = exec_index(exec, exec->at + 1);
  state->coverage.is_new = false;
}

// What it does depends on the path alone, so that a state that is rebuilt does the same.
static bool take_call(struct exec *exec) {
  struct state *state = exec->state;
  const struct instruction *at = exec->at;
  const struct lazy *lazy = *lazy_of(exec, state);
  if (!is_lazy(exec, at) || state_is(state, STATE_TRIAL) || seeding_of(exec, state)->given ||
      threads_of(exec, state) || (lazy && lazy->call))
    return true;
  if (!lazy && state_is(state, STATE_SUPPOSING)) // no summary may hide the call
    return exec_end(exec, ENDING_DROPPED);
  if (!lazy)
    become_abstract(exec);
  bool is_rebuilt = state->past.script; // so the loss was counted before it was saved
  input_begin(exec);
  uint32_t first_input = state->past.input_bytes;
  bool is_abstract = state_is(state, STATE_SUPPOSING);
  for (uint32_t i = 0; i < flow_result_count(exec->program, at); i++) {
    term_t value =
        made_up(exec, &state->past.input_bytes, program_widths(exec->program, at->extra)[i]);
    if (is_abstract)
      exec_operand(exec, at->result)[i] = value_from(exec->terms, value, TERM_NONE, ORIGIN_NONE);
  }
  if (is_abstract) {
    lineage_spoil(state->lineage);
    if (!is_rebuilt)
      note_loss(exec, LOSS_LAZY_CALL, exec->program->functions.at[at->a].name);
    exec->thread->next = exec->at + 1;
    return false;
  }
  struct lazy *real = edit(exec, state);
  real->call = at;
  real->stack_bytes = exec->thread->frame->stack_bytes;
  real->first_input = first_input;
  watch_add(exec, exec->at + 1, FEATURE_lazy);
  return true;
}

static bool check_return(struct exec *exec) {
  const struct lazy *lazy = *lazy_of(exec, exec->state);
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

// `path` is the running state's, with the condition.
static struct lazy *realise(struct exec *exec, struct path *path, term_t condition) {
  const struct state *start = (*lazy_of(exec, exec->state))->start->state;
  struct state *real = state_copy(exec, start, path_share(path), COPY_FORK);
  term_t since = lineage_since(exec, exec->state->lineage, start->lineage);
  lineage_add(exec, real, STEP_HOLDS, term_and(exec->terms, since, condition));
  real->site = exec_index(exec, exec->at);
  fork_tree_place(exec, real, exec->at);
  VECTOR_PUSH(*exec->forks, real);
  exec->counters->realisations++;
  return edit(exec, real);
}

static bool is_abstract(const struct exec *exec) {
  const struct lazy *lazy = *lazy_of(exec, exec->state);
  return lazy && lazy->start;
}

// A trial has no lineage. What it meets is left to the path that it is a trial of.
static bool may_realise(const struct exec *exec) {
  return is_abstract(exec) && !state_is(exec->state, STATE_TRIAL);
}

bool lazy_insist_on_real(struct exec *exec) {
  if (may_realise(exec))
    realise(exec, exec->state->path, TERM_TRUE);
  if (!is_abstract(exec))
    return true;
  edit(exec, exec->state)->instruction = 0;
  return exec_end(exec, ENDING_DROPPED);
}

static void realise_for_fault(struct exec *exec, struct fault *fault, term_t condition) {
  if (!fault->wanted || !may_realise(exec))
    return;
  // A state that goes on has gained the opposite of the condition, as its last step.
  struct state *state = exec->state;
  struct lineage *last = state->lineage;
  if (fault->ends_path && fault->survived)
    state->lineage = last->parent;
  struct lazy *real = realise(exec, fault->witness, condition);
  state->lineage = last;
  real->kind = fault->kind;
  real->location = fault->location;
}

static void note_new_code(struct exec *exec, uint32_t instruction) {
  if (is_abstract(exec) && map_get(realisations_of(exec), instruction) < MOST_REALISATIONS &&
      (*lazy_of(exec, exec->state))->instruction != instruction)
    edit(exec, exec->state)->instruction = instruction;
}

// Once one real path has shown what they were all made for, the others have no use.
static void drop_if_shown(struct exec *exec) {
  const struct lazy *lazy = *lazy_of(exec, exec->state);
  if (!lazy || lazy->start || !(lazy->location || lazy->instruction) ||
      exec->state->coverage.is_new)
    return;
  if (lazy->location ? !exec->hooks.wanted(exec->hooks.context, lazy->kind, lazy->location)
                     : coverage_is_settled(exec, lazy->instruction))
    exec_end(exec, ENDING_DROPPED);
}

static void realise_at_end(struct exec *exec) {
  struct state *state = exec->state;
  if (!is_abstract(exec) || !state->ending)
    return;
  uint32_t instruction = (*lazy_of(exec, state))->instruction;
  if (instruction && may_realise(exec) && !state->pending &&
      !coverage_is_settled(exec, instruction) &&
      (*map_slot(realisations_of(exec), instruction))++ < MOST_REALISATIONS)
    realise(exec, state->path, TERM_TRUE)->instruction = instruction;
  state->ending = ENDING_DROPPED;
}

static void watch_calls(struct exec *exec, const struct function *function) {
  for (uint32_t i = function->entry; i < function->end && !function->in_runtime; i++) {
    struct instruction *at = &exec->program->code.at[i];
    if (flow_exact_callee(exec->program, at) && is_lazy(exec, at))
      watch_call(exec, at, true);
  }
}

bool lazy_has_call(const struct exec *exec, const struct state *state) {
  return *lazy_of(exec, state);
}

static void copy_part(struct exec *exec, struct state *copy, struct state *original,
                      enum copy_kind kind) {
  tree_retain(*lazy_of(exec, copy) = kind == COPY_SNAPSHOT ? NULL : *lazy_of(exec, original));
}

static void release_part(struct exec *exec, struct state *state) {
  release(exec, *lazy_of(exec, state));
}

static void mark_part(struct exec *exec, struct map *seen, const struct state *state) {
  const struct lazy *lazy = *lazy_of(exec, state);
  if (lazy && lazy->start && first_visit(seen, lazy->start, 2))
    exec_mark(exec, seen, lazy->start->state);
}

// A path is abstract unless it is told otherwise. With --lazy all the code is lowered before the
// search, so every process numbers its locations alike.
static void save_part(struct exec *exec, const struct state *state, byte_vector *out) {
  const struct lazy *lazy = *lazy_of(exec, state);
  if (!lazy || lazy->start)
    return;
  instruction_put(exec->program, lazy->instruction, out);
  wire_put(out, lazy->location);
  finding_kind_put(out, lazy->kind);
}

static void load_part(struct exec *exec, struct state *state, struct wire *wire) {
  if (!wire_left(wire))
    return;
  struct lazy *real = edit(exec, state);
  real->instruction = instruction_get(exec->program, wire);
  uint64_t location = wire_get(wire); // the source may have been laid out anew
  real->location = location < exec->program->locations.count ? (uint32_t)location : 0;
  real->kind = finding_kind_get(wire);
}

static bool start(struct exec *exec) { return feature_options(exec)->reduce.lazy_functions.count; }

static void free_own(struct exec *exec) { map_free(realisations_of(exec)); }

const struct feature lazy_feature = {
    .name = "lazy",
    .size = sizeof(struct expander),
    .start = start,
    .free = free_own,
    .part = {sizeof(struct lazy *), copy_part, release_part, mark_part, parts_always_agree,
             .save = save_part, .load = load_part},
    .on = {.function_added = watch_calls,
           .watched_call = take_call,
           .arrives = check_return,
           .supposes_new_code = note_new_code,
           .fault_found = realise_for_fault,
           .enters = drop_if_shown,
           .leaves = realise_at_end},
};
