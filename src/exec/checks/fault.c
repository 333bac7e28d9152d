#include "exec/checks/fault.h"
#include "exec/jit/jit.h"

#include "exec/ask.h"
#include "exec/branch.h"
#include "exec/interpreter/call.h"

#include <stdarg.h>

static uint32_t location_of(const struct exec *exec, const struct instruction *instruction) {
  return exec->program->code_locations.at[exec_index(exec, instruction)];
}

uint32_t user_location_at(const struct exec *exec, const struct instruction *at) {
  uint32_t location = program_user_location(exec->program, location_of(exec, at));
  if (!location && exec->machine.top)
    location = compiled_user_location(exec);
  for (const struct frame *frame = exec->thread->frame; !location && frame->call;
       frame = frame->caller)
    location = program_user_location(exec->program, location_of(exec, frame->call));
  return location;
}

void exec_fault_stack(const struct exec *exec, const struct state *state, const struct fault *fault,
                      u32_vector *locations) {
  const uint32_t *location_at = exec->program->code_locations.at;
  const struct frame *frame = state_thread(state)->frame;
  if (fault->call_path) {
    for (const struct call_path *path = &exec->call_paths.at[fault->call_path]; path->call;
         path = &exec->call_paths.at[path->parent])
      VECTOR_PUSH(*locations, location_at[path->call]);
    return;
  }
  uint32_t innermost =
      fault->culprit ? fault->culprit : exec_index(exec, state_thread(state)->next);
  VECTOR_PUSH(*locations, location_at[innermost]);
  // A culprit's function may have called the running one, or may have returned.
  while (frame && (innermost < frame->function->entry || innermost >= frame->function->end))
    frame = frame->caller;
  for (; frame && frame->call; frame = frame->caller)
    VECTOR_PUSH(*locations, location_of(exec, frame->call));
}

void stand_apart(struct exec *exec) {
  exec->narrowings++;
  TELL(exec, side_effect);
  TELL(exec, hidden_read);
}

void note_loss(struct exec *exec, enum loss_reason reason, const char *detail) {
  if (reason == LOSS_SOLVER_TIMEOUT && solver_lacked_memory(exec->solver))
    reason = LOSS_MAX_MEMORY;
  stand_apart(exec);
  lineage_spoil(exec->state->lineage);
  if (ALL_AGREE(exec, loss))
    exec->hooks.loss(exec->hooks.context, reason, detail, user_location(exec));
}

bool lose(struct exec *exec, enum loss_reason reason, const char *detail) {
  note_loss(exec, reason, detail);
  return exec_end(exec, ENDING_LOST);
}

void note_unpredictable(struct exec *exec, term_t condition, const char *why) {
  struct state *state = exec->state;
  if (state->past.unpredictable || condition == TERM_FALSE)
    return;
  if (condition == TERM_TRUE)
    state->past.unpredictable = why;
  else
    state_log(exec->pool, state,
              (struct log_entry){.kind = LOGGED_UNPREDICTABLE, .term = condition, .text = why});
}

// Parts the inputs that end at the fault from those that go on.
static enum answer separate(struct exec *exec, struct fault *fault, term_t condition) {
  struct state *state = exec->state;
  enum effort effort = check_effort(exec);
  struct branch branch = ask_branch(exec, condition, effort);
  if (branch.other == ANSWER_UNKNOWN)
    defer(exec, branch.other_path, branch.taken ? term_not(exec->terms, condition) : condition,
          effort);
  bool both = branch.other == ANSWER_FEASIBLE;
  fault->survived = both || !branch.taken;
  if (branch.other != ANSWER_INFEASIBLE) {
    lineage_add(exec, state, fault->survived ? STEP_FAILS : STEP_HOLDS, condition);
    exec->narrowings += both;
  }
  if (branch.taken) {
    fault->witness = both ? state->path : path_share(state->path);
    state->path = both ? branch.other_path : state->path;
  } else if (both) {
    fault->witness = branch.other_path;
  }
  return fault->witness ? ANSWER_FEASIBLE : ANSWER_INFEASIBLE;
}

bool fault_is_wanted(const struct exec_hooks *hooks, const struct fault *fault) {
  return hooks->wants_cause ? hooks->wants_cause(hooks->context, fault)
                            : hooks->wanted(hooks->context, fault->kind, fault->location);
}

void fault_locate(struct exec *exec, struct fault *fault) {
  if (fault->culprit)
    fault->location =
        program_user_location(exec->program, exec->program->code_locations.at[fault->culprit]);
  if (!fault->location)
    fault->location = user_location(exec);
  fault->wanted = fault_is_wanted(&exec->hooks, fault);
}

// Whether some bit of the running access's address or length is unset on every input.
static bool has_unset_range(struct exec *exec) {
  const struct instruction *at = exec->at;
  bool is_builtin = at->op == OP_BUILTIN;
  uint32_t count = is_builtin ? at->width : at->op == OP_LOAD || at->op == OP_STORE;
  for (uint32_t i = 0; i < count; i++) {
    struct value value = is_builtin ? exec_argument(exec, i) : *exec_operand(exec, at->a);
    if (value_has_unset(value) && term_width(exec->terms, value.shadow) == exec->pointer_width &&
        term_is_not(exec->terms, value.shadow, 0) == TERM_TRUE)
      return true;
  }
  return false;
}

// An access that is out of bounds with the zeros that stand for unset bits is the use of those
// bits, which has just been reported.
static void fold_under_unset(struct exec *exec, struct fault *fault) {
  if (fault->kind != FINDING_OUT_OF_BOUNDS ||
      finding_set_has(exec->options.unchecked, FINDING_UNINITIALISED_READ) ||
      !has_unset_range(exec))
    return;
  struct fault use = {.kind = FINDING_UNINITIALISED_READ, .location = fault->location};
  if (fault_is_wanted(&exec->hooks, &use))
    return;
  fault->kind = use.kind;
  fault->object = 0;
  fault->wanted = false;
}

const struct function *fault_thrower(const struct exec *exec, enum finding_kind kind) {
  VECTOR_EACH (catchable, exec->program->catchable_faults)
    if (catchable->kind == kind)
      return &exec->program->functions.at[catchable->thrower];
  return NULL;
}

bool fault_find(struct exec *exec, struct fault *fault, term_t condition) {
  if (condition == TERM_FALSE)
    return false;
  if (fault_thrower(exec, fault->kind)) {
    fault->witness = decide(exec, condition) ? path_share(exec->state->path) : NULL;
    return fault->witness;
  }
  fault->ends_path |= !(fault->goes_on || finding_kind_goes_on(fault->kind)) ||
                      finding_set_has(exec->options.ending_kinds, fault->kind);
  TELL(exec, fault_suspected, fault);
  if (fault->ends_path) {
    if (separate(exec, fault, condition) != ANSWER_FEASIBLE)
      return false;
    fault_locate(exec, fault);
    fold_under_unset(exec, fault);
  } else {
    fault_locate(exec, fault);
    fault->survived = true;
    fault->witness = fault->wanted ? find_witness(exec, condition) : NULL;
    if (!fault->witness)
      return false;
  }
  TELL(exec, fault_found, fault, condition);
  fault->wanted &= !state_is(exec->state, STATE_SUPPOSING);
  // A native run follows the path only if the examples that it took are true of the witness.
  for (const struct log_entry *entry = fault->wanted ? exec->state->past.log : NULL; entry;
       entry = entry->earlier)
    if (entry->kind == LOGGED_EXAMPLE)
      fault_prefer(exec, fault, entry->term);
  return true;
}

bool fault_prefer(struct exec *exec, struct fault *fault, term_t condition) {
  struct path *better;
  if (!fault->wanted ||
      ask_extend(exec, fault->witness, condition, EFFORT_MODEST, &better) != ANSWER_FEASIBLE)
    return false;
  path_release(exec->solver, fault->witness);
  fault->witness = better;
  return true;
}

uint64_t fault_value(struct exec *exec, struct fault *fault, term_t term) {
  uint64_t value = path_evaluate(exec->solver, fault->witness, term);
  if (fault->wanted)
    ask_constrain(exec, &fault->witness, term_with(exec->terms, TERM_EQ, term, value));
  return value;
}

bool fault_report(struct exec *exec, struct fault *fault, const char *format, ...) {
  const struct function *thrower = fault_thrower(exec, fault->kind);
  if (thrower) {
    path_release(exec->solver, fault->witness);
    call_guest(exec, thrower);
    return false;
  }
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fault->message, sizeof fault->message, format, arguments);
  va_end(arguments);
  if (!state_is(exec->state, STATE_SUPPOSING))
    exec->hooks.fault(exec->hooks.context, exec->state, fault);
  if (fault->ends_path && fault->survived)
    TELL(exec, cut);
  VECTOR_FREE(fault->more_notes);
  path_release(exec->solver, fault->reaching);
  path_release(exec->solver, fault->witness);
  return fault->survived || exec_end(exec, ENDING_FAULT);
}

bool fault_if(struct exec *exec, enum finding_kind kind, term_t condition, const char *message) {
  if (condition == TERM_FALSE)
    return true;
  struct fault fault = {.kind = kind, .ends_path = true};
  return !fault_find(exec, &fault, condition) || fault_report(exec, &fault, "%s", message);
}
