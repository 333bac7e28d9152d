// What a generated driver asks of the executor: promises, a limit on steps, and a look at its
// objects when a path ends. runtime/driver/promises.h says what each builtin does.
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/memory/allocate.h"
#include "exec/memory/block.h"
#include "exec/memory/transfer.h"
#include "exec/witness.h"
#include "features/driver/promise.h"
#include "features/obstacle.h"

// Nothing that follows can be told from the path's conditions and bytes alone.
static void begin(struct exec *exec) {
  feature_listen(exec, FEATURE_driver, true);
  stand_apart(exec);
}

static bool builtin_promise(struct exec *exec) {
  struct value record = exec_argument(exec, 0);
  begin(exec);
  object_set_mark(memory_own(exec->pool, &exec->state->memory, value_origin(record)),
                  FEATURE_driver, true);
  if (!keeper_of(exec))
    obstacle_met(exec, MODE(PROMISES));
  driver_calls_of(exec)->keeper = program_function_at(exec->program, exec_argument(exec, 1).bits);
  struct value promise = value_unset(exec->terms, exec->pointer_width);
  promise.tag |= value_origin(record);
  return give(exec, promise);
}

static bool builtin_resume(struct exec *exec) {
  struct instruction *interrupted = exec->thread->frame->call;
  begin(exec);
  release_stack(exec, 0);
  thread_pop(exec->pool, exec->thread);
  exec->thread->next = interrupted;
  return false;
}

static bool builtin_note_depth(struct exec *exec) {
  const char *detail;
  if (!block_text(exec, exec_argument(exec, 0), &detail))
    return false;
  note_loss(exec, LOSS_POINTER_DEPTH, detail);
  return true;
}

static bool builtin_limit_steps(struct exec *exec) {
  begin(exec);
  *steps_left(exec, exec->state) = (uint32_t)concrete_argument(exec, 0);
  return true;
}

static bool builtin_watch_objects(struct exec *exec) {
  begin(exec);
  driver_calls_of(exec)->watched_objects = value_origin(exec_argument(exec, 0));
  return true;
}

static bool keep_operands(struct exec *exec) {
  return !keeper_of(exec) || promises_keep_operands(exec);
}

static void guard_holder(struct exec *exec, struct access *access, uint32_t count,
                         struct value value) {
  (void)count;
  if (promise_record(&exec->state->memory, value))
    access->object = guard_object(exec, access->object);
}

static bool start_counting(struct exec *exec, struct state *state) {
  driver_calls_of(exec)->limits_turn = *steps_left(exec, state) > 1;
  driver_calls_of(exec)->turn_start = exec->counters->instructions;
  return true;
}

static void end_if_out_of_steps(struct exec *exec) {
  if (*steps_left(exec, exec->state) == 1 && !exec->nesting)
    lose(exec, LOSS_CYCLIC_INPUT, "");
}

static void charge_steps(struct exec *exec, const struct state *state) {
  uint32_t *left = steps_left(exec, state);
  if (*left)
    *left -= (uint32_t)min_u64(exec->counters->instructions - driver_calls_of(exec)->turn_start,
                               *left - 1);
}

// A loop may go on in a new fork each time round, so those are charged too.
static void count_steps(struct exec *exec, uint64_t turns) {
  (void)turns;
  if (!driver_calls_of(exec)->limits_turn)
    return;
  charge_steps(exec, exec->state);
  VECTOR_EACH (fork, *exec->forks)
    charge_steps(exec, *fork);
}

static void show_objects(struct exec *exec, struct witness *witness, const struct state *state,
                         const struct path *path) {
  if (state->ending == ENDING_EXIT && driver_calls_of(exec)->watched_objects)
    snapshot_take(&witness->snapshot, exec, state, path);
}

static const struct builtin builtins[] = {
    BUILTIN(promise),     BUILTIN(resume),        BUILTIN(note_depth),
    BUILTIN(limit_steps), BUILTIN(watch_objects), {0},
};

const struct feature driver_feature = {
    .name = "driver",
    .size = sizeof(struct driver_calls),
    .part.size = sizeof(uint32_t),
    .on = {.defers_pointers = feature_refuses,
           .turn_starts = start_counting,
           .enters = end_if_out_of_steps,
           .turn_ends = count_steps,
           .before_step = keep_operands,
           .guarded_access = promises_keep_cut,
           .guarded_block = promises_keep_block,
           .stores = guard_holder,
           .witnessed = show_objects},
    .builtins = builtins,
};
