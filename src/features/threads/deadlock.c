// Says who waits for what, when no thread can go on.
#include "base/text.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "features/firmware/interrupts.h"
#include "features/firmware/revisits.h"
#include "features/threads/system/system.h"

static void add_note(struct exec *exec, struct fault *fault, const char *text, uint32_t location) {
  VECTOR_PUSH(fault->more_notes,
              (struct fault_note){names_intern(&exec->program->names, text), location});
}

void add_stack_notes(struct exec *exec, struct fault *fault, const char *first,
                     uint32_t instruction, uint32_t call_path) {
  enum { MOST_CALLS = 8 };
  const struct program *program = exec->program;
  size_t limit = fault->more_notes.count + MOST_CALLS;
  for (const char *text = first; instruction && fault->more_notes.count < limit;
       instruction = exec_call_of(exec, call_path), call_path = exec_caller_path(exec, call_path)) {
    const struct instruction *at = &program->code.at[instruction];
    if (calls_builtin(exec, at, builtin_start_thread) && text != first)
      text = "in a thread that was started here";
    uint32_t location = program_user_location(program, program->code_locations.at[instruction]);
    if (location) {
      add_note(exec, fault, text, location);
      text = "called from here";
    }
  }
}

static void describe_object(struct exec *exec, const struct operation *operation, bool is_indirect,
                            const char *kind, byte_vector *text) {
  const struct object *object = memory_find(&exec->state->memory, operation->origin);
  uint64_t origin = operation->origin, offset = operation->offset;
  if (object && is_indirect) {
    struct value pointer = object_read(&exec->pager, object, offset, exec->program->pointer_bytes);
    origin = value_origin(pointer);
    object = origin_names_object(origin) ? memory_find(&exec->state->memory, origin) : NULL;
    offset = object && !value_is_term(pointer) ? pointer.bits - object->address : 0;
  }
  const char *name = object && origin_zone(origin) != ZONE_HEAP
                         ? exec->program->sites.at[origin_site(origin)].name
                         : "";
  if (!*name)
    text_append_format(text, "a %s", kind);
  else if (offset)
    text_append_format(text, "the %s at offset %u of '%s'", kind, (unsigned)offset, name);
  else
    text_append_format(text, "the %s '%s'", kind, name);
}

static void describe_wait(struct exec *exec, uint32_t number, byte_vector *text) {
  static const char *const kinds[] = {
      NULL,      "mutex",     "read-write lock", NULL, "condition variable",
      "barrier", "semaphore", "once-control"};
  const struct member *member = &running_threads(exec)->members[number];
  unsigned wait = wait_of(&member->operation),
           owner = gate_of(exec, &member->operation) & OWNER_MASK;
  bool is_process = running_threads(exec)->spaces.root && member->process == number;
  text_append_format(text, "%s %u ", is_process ? "process" : "thread", number);
  if (member->status == STATUS_SPINNING) {
    text_append_format(text, "spins for ever");
  } else if (is_system_call(&member->operation)) {
    text_append_format(text, wait == WAIT_CHILD ? "waits for a child" : "waits on a descriptor");
  } else if (wait == WAIT_JOIN) {
    text_append_format(text, "waits for thread %u to end", owner - 1);
  } else if (!wait) {
    text_append_format(text, "waits for the others to end");
  } else {
    text_append_format(text, "waits for ");
    describe_object(exec, &member->operation, wait == WAIT_CONDITION || wait == WAIT_BARRIER,
                    kinds[wait >> STEP_WAIT_SHIFT], text);
    if (wait <= WAIT_RWLOCK && owner)
      text_append_format(text, ", which thread %u holds", owner - 1);
  }
}

// One that waits for another to end is no cause.
static uint32_t blamed_location(const struct threads *threads) {
  uint32_t location = 0, fallback = 0;
  for (uint32_t i = 0; i < threads->count; i++) {
    const struct member *member = &threads->members[i];
    bool only_joins = wait_of(&member->operation) == WAIT_JOIN ||
                      wait_of(&member->operation) == WAIT_CHILD ||
                      member->operation.flags & STEP_OUTLIVES;
    uint32_t *best = only_joins ? &fallback : &location;
    if (member->status != STATUS_ENDED && !*best)
      *best = member->operation.location;
  }
  return location ? location : fallback;
}

bool report_deadlock(struct exec *exec) {
  const struct state *state = exec->state;
  const struct threads *threads = threads_of(exec, state);
  twins_note_upset(exec);
  if (threads->retried && interrupt_was_tried(exec)) // a thread spins until a timer's handler runs
    return drop_as_covered(exec);
  if (state_is(state, STATE_AWAITS_SIGNAL) ||
      (threads->retried &&
       (memory_has_device(&state->memory) || firmware_needs_engine(&exec->program->firmware))))
    return lose(exec, LOSS_UNSUPPORTED, "a wait that only a signal or a device could end");
  for (uint32_t i = 0; i < threads->count; i++)
    if (is_blocked_in_call(&threads->members[i]) &&
        wait_of(&threads->members[i].operation) == WAIT_OUTSIDE)
      return lose(exec, LOSS_UNSUPPORTED, "waiting for what only another program could do");
  threads_show_schedule(exec);
  struct fault fault = {.kind = FINDING_DEADLOCK, .location = blamed_location(threads)};
  if (!fault_find(exec, &fault, TERM_TRUE))
    return false;
  byte_vector all = {0}, one = {0};
  for (uint32_t i = 0; i < threads->count; i++) {
    const struct member *member = &threads->members[i];
    if (member->status == STATUS_ENDED)
      continue;
    struct thread thread = i == threads->current ? *exec->thread : member->parked;
    uint32_t instruction = exec_index(exec, thread.next),
             call_path = frame_call_path(exec, thread.frame);
    if (member->operation.location == fault.location && !fault.call_path)
      fault.call_path = child_path(exec, call_path, instruction);
    one.count = 0;
    describe_wait(exec, i, &one);
    add_stack_notes(exec, &fault, (const char *)one.at, instruction, call_path);
    if (threads->count == 1 || wait_of(&member->operation) != WAIT_JOIN ||
        member->operation.location == fault.location)
      text_append_format(&all, "%s%s", all.count ? "; " : "", (const char *)one.at);
  }
  fault_report(exec, &fault, "%s", (const char *)all.at);
  VECTOR_FREE(all);
  VECTOR_FREE(one);
  return false;
}
