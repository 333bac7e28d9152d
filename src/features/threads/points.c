// Finds the points of the running thread, and says what it does at each.
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/compare.h"
#include "exec/interpreter/step.h"
#include "features/threads/system/system.h"
#include <string.h>

enum { WORD_BYTES = 8 };

uint32_t key_of(struct exec *exec, uint64_t origin, uint64_t offset, unsigned touch) {
  struct map *keys = &thread_search_of(exec)->keys;
  uint64_t *key = map_slot(keys, hash_u64(hash_u64(origin) + 2 * offset + touch) | 1);
  if (!*key) {
    *key = FIRST_KEY + thread_search_of(exec)->keyed.count;
    VECTOR_PUSH(thread_search_of(exec)->keyed,
                (struct keyed_place){origin, offset, touch == TOUCH_OBJECT});
  }
  return (uint32_t)*key;
}

static uint32_t gate_bytes(const struct operation *operation) {
  return operation->size >= 8 && operation->mask >> 32 ? 8 : operation->size >= 4 ? 4 : 0;
}

static struct value read_gate(struct exec *exec, const struct operation *operation,
                              uint32_t bytes) {
  const struct object *object =
      operation->origin ? process_find(exec, operation->process, operation->origin) : NULL;
  return object && !object->dead && bytes
             ? object_read(&exec->pager, object, operation->offset, bytes)
             : value_word(0);
}

// What is unset or gone shuts no gate, so that the thread goes on to its fault.
uint64_t gate_of(struct exec *exec, const struct operation *operation) {
  uint64_t gate = 0;
  for (uint32_t bytes = 4; bytes <= 8 && bytes <= operation->size; bytes += 4) {
    struct value value = read_gate(exec, operation, bytes);
    gate = !value_is_term(value) ? value.bits
           : value.shadow        ? gate
                                 : path_evaluate(exec->solver, exec->state->path, value.term);
  }
  return gate;
}

bool gate_is_open(const struct operation *operation, uint64_t gate) {
  return !(gate & operation->mask) == !(operation->flags & STEP_NEEDS_BITS);
}

// Checks the operation's object, and forks until its place and its gate are concrete.
static bool settle_object(struct exec *exec, struct operation *operation, struct value pointer) {
  struct access access;
  thread_search_of(exec)->is_untracked = true;
  bool is_valid = access_check(exec, pointer, value_word(operation->size), ACCESS_READ, &access);
  thread_search_of(exec)->is_untracked = false;
  if (!is_valid || !access.object)
    return is_valid;
  operation->origin = access.object->origin;
  operation->process = running_threads(exec) ? running_member(exec)->process : 0;
  operation->offset =
      value_is_term(access.offset) ? split(exec, access.offset.term) : access.offset.bits;
  struct value gate = read_gate(exec, operation, operation->mask ? gate_bytes(operation) : 0);
  if (value_is_term(gate) && !gate.shadow)
    split(exec, gate.term);
  return true;
}

static bool read_step(struct exec *exec, struct operation *operation) {
  struct value pointer = exec_argument(exec, 0);
  operation->size = concrete_argument(exec, 1);
  operation->flags = (uint32_t)concrete_argument(exec, 2);
  operation->mask = concrete_argument(exec, 3);
  cancel_describe(exec, operation, true);
  return !operation->size || settle_object(exec, operation, pointer);
}

static bool is_shut(struct exec *exec, const struct operation *operation) {
  return !(operation->flags & STEP_TRIES) && !gate_is_open(operation, gate_of(exec, operation));
}

static const struct object *object_of_access(const struct exec *exec) {
  uint64_t origin = value_origin(*exec_operand(exec, exec->at->a));
  return origin_names_object(origin) ? memory_find(&exec->state->memory, origin) : NULL;
}

// A constant may have a window, so an access to one may or may not come here.
static bool may_access_variable(const struct exec *exec) {
  const struct object *object = object_of_access(exec);
  return !object || !object->read_only;
}

static void add_touch(struct operation *operation, unsigned touch, uint32_t key, bool writes) {
  operation->keys[touch] = key;
  operation->writes |= (uint8_t)(writes << touch);
}

static void add_racy_touches(struct exec *exec, struct operation *operation) {
  const struct instruction *at = exec->at;
  bool is_access = at->op == OP_LOAD || at->op == OP_STORE;
  const struct object *object = is_access ? object_of_access(exec) : NULL;
  struct value pointer = object ? *exec_operand(exec, at->a) : value_word(0);
  uint64_t offset = object ? pointer.bits + (uint64_t)(int32_t)at->c - object->address : 0;
  // A mapping may pass the access on to bytes that have other addresses too.
  bool is_word = object && !value_is_term(pointer) &&
                 (!object->is_mapping || offset < object->least_size) &&
                 offset % WORD_BYTES + (at->width + 7U) / 8 <= WORD_BYTES;
  add_touch(operation, TOUCH_MEMORY, KEY_MEMORY, !is_word);
  if (is_word)
    add_touch(
        operation, TOUCH_WORD,
        key_of(exec, object->origin, space_of(exec, object) + offset / WORD_BYTES, TOUCH_WORD),
        at->op == OP_STORE || operation->flags & STEP_WRITES);
}

// Whether the instruction of the user's code may touch memory, or have libc do so.
static bool may_touch_memory(struct exec *exec) {
  const struct instruction *at = exec->at;
  switch (at->op) {
  case OP_LOAD:
  case OP_STORE: return (at->extra & ATOMICITY_MASK) != ATOMIC_REST && may_access_variable(exec);
  case OP_CALL: return at->flags & FLAG_INDIRECT || exec->program->functions.at[at->a].in_runtime;
  case OP_RETURN: return exec->thread->frame->objects;
  case OP_BUILTIN:
    return !calls_builtin(exec, at, builtin_fence) && !calls_builtin(exec, at, builtin_exchanges);
  case OP_SCOPE_END:
  case OP_STACK_RESTORE: return true;
  default: return false;
  }
}

// 0 unless the instruction starts an atomic operation.
static uint32_t atomic_flags(const struct instruction *at) {
  unsigned order = at->extra >> ATOMICITY_BITS;
  switch (at->op == OP_LOAD || at->op == OP_STORE ? at->extra & ATOMICITY_MASK : ATOMIC_NONE) {
  case ATOMIC_READ: return step_flags_of_load(order);
  case ATOMIC_WRITE: return step_flags_of_store(order);
  case ATOMIC_UPDATE:
    return order == ORDER_OF_OUTCOME ? STEP_ATOMIC | STEP_WRITES | STEP_COMPARES
                                     : step_flags_of_update(order);
  default: return 0;
  }
}

// The first wait is none. The call looks again, and this time its footprint is gathered.
static bool step_is_point(struct exec *exec, const struct operation *operation) {
  const struct threads *threads = running_threads(exec);
  bool calls_are_points = threads->calls.are_points;
  if (waits_in_call(operation))
    calls_become_points(exec);
  if (is_system_call(operation))
    return calls_are_points && (!threads->is_done || waits_in_call(operation));
  return !threads->is_done || is_shut(exec, operation);
}

// Whether the running instruction is a point, which it then describes. The state may end.
static bool find_point(struct exec *exec, struct operation *operation) {
  const struct instruction *at = exec->at;
  const struct threads *threads = running_threads(exec);
  if (running_member(exec)->hidden)
    return calls_builtin(exec, at, builtin_step) && read_step(exec, operation) &&
           is_shut(exec, operation);
  if (calls_builtin(exec, at, builtin_step))
    return read_step(exec, operation) && step_is_point(exec, operation);
  if (!threads->is_done && atomic_flags(at) && may_access_variable(exec)) {
    operation->flags = atomic_flags(at);
    operation->size = (at->width + 7U) / 8;
    cancel_describe(exec, operation, exec->thread->frame->function->in_runtime);
    return settle_object(exec, operation, step_address(exec, at));
  }
  if (threads->is_done || exec->thread->frame->function->in_runtime) {
    operation->flags = STEP_EXITS;
    return !threads->is_done && calls_builtin(exec, at, builtin_exit);
  }
  uint32_t site = exec_index(exec, at);
  bool yields = at->op == OP_LOAD
                    ? running_member(exec)->loads >= LOADS_PER_SLICE && may_access_variable(exec)
                    : at->op == OP_CALL && place_kind(exec, site) == PLACE_YIELDS;
  operation->flags = yields ? STEP_YIELDS : 0;
  cancel_describe(exec, operation, false);
  if (operation->flags & STEP_CANCELLABLE)
    return yields || may_touch_memory(exec) || place_loops(exec, site);
  return yields || (is_racy(exec, site) && may_touch_memory(exec));
}

static uint64_t digest_of_frames(struct exec *exec, const struct frame *frame,
                                 const struct instruction *next, uint64_t digest) {
  for (bool is_waiting = false; frame;
       next = frame->call, frame = frame->caller, is_waiting = true) {
    struct live live = live_in_frame(exec, frame, next, is_waiting);
    digest = hash_u64(digest + exec_index(exec, next));
    for (uint32_t i = 0; i < frame->function->registers; i++)
      if (live_has(exec, &live, i))
        digest = hash_u64(hash_u64(digest + frame->registers[i].bits) + frame->registers[i].tag);
  }
  return digest | 1;
}

uint64_t digest_from(struct exec *exec, const struct frame *frame, const struct instruction *next,
                     uint64_t locks) {
  return digest_of_frames(exec, frame, next, locks + fresh_digest(exec, running_member(exec)));
}

bool thread_repeats(struct exec *exec) {
  struct member *member = running_member(exec);
  uint64_t digest = digest_of_frames(exec, exec->thread->frame, exec->thread->next,
                                     hash_u64(member->effect) + member->ordinal);
  uint64_t *recent = member->recent_digests;
  for (size_t i = 0; i < COUNT_OF(member->recent_digests); i++)
    if (recent[i] == digest)
      return true;
  memmove(recent + 1, recent, sizeof member->recent_digests - sizeof *recent);
  *recent = digest;
  return false;
}

// Another turn of such a loop would be like the last, so the schedules that have one add nothing.
// The thread is stopped where it holds the fewest locks.
// Returns the move that began the turn, or NULL.
static const struct move *start_of_spin(const struct member *member) {
  const struct move *move = member->ordinal ? member->move : NULL;
  for (unsigned i = 0; move && i < LONGEST_CYCLE && move->held >= member->held; i++) {
    if (move->digest == member->digest)
      return move;
    move = move->follows_change ? NULL : move->own_earlier;
  }
  return NULL;
}

bool orders_all_steps(const struct exec *exec) {
  const struct epoch *epoch = running_threads(exec)->epoch;
  return epoch->keys.count && map_find(&epoch->racy, racy_key(exec, 0));
}

// An isolated section is ordered as a whole with all racy accesses. Once one is seen to
// synchronise, so it is with all other operations. The place that is no instruction's is racy to
// say so. It also says that a join may not wait, so that the end of a thread can race.
static void add_section_touch(struct exec *exec, struct operation *operation) {
  if (operation->flags & STEP_ISOLATES || orders_all_steps(exec))
    add_touch(operation, TOUCH_MEMORY, KEY_MEMORY, operation->flags & STEP_ISOLATES);
  else if (running_member(exec)->is_isolated ||
           (wait_of(operation) == WAIT_JOIN && operation->flags & STEP_TRIES))
    epoch_widen(exec, 0, 0);
}

// A spurious event that only takes its thread round a loop adds nothing, so that ends the state.
static void arrive(struct exec *exec, struct operation *operation) {
  struct member *member = running_member(exec);
  footprint_close(exec, waits_in_call(operation));
  operation->location = user_location(exec);
  if (operation->origin)
    add_section_touch(exec, operation);
  if (operation->origin)
    add_touch(operation, TOUCH_OBJECT,
              key_of(exec, operation->origin,
                     space_of(exec, memory_find(&exec->state->memory, operation->origin)) +
                         operation->offset,
                     TOUCH_OBJECT),
              operation->flags & STEP_WRITES);
  if (operation->flags & STEP_EXITS)
    add_touch(operation, TOUCH_OBJECT,
              member->process ? key_of(exec, 0, member->process, TOUCH_OBJECT) : KEY_EXIT, true);
  if (is_racy(exec, operation->site))
    add_racy_touches(exec, operation);
  if (operation->flags & STEP_ENDS)
    thread_end_locals(exec);
  member->operation = *operation;
  if (wait_of(operation) == WAIT_CONDITION && !operation->mask)
    member->released = 0;
  else if (operation->flags & STEP_LOCKING && operation->flags & STEP_RELEASES)
    member->released = operation->keys[TOUCH_OBJECT];
  if (wait_of(operation) != WAIT_JOIN || !operation->mask)
    twins_note_action(exec);
  member->is_distinct |= wait_of(operation) == WAIT_BARRIER;
  member->has_deadline |= wait_of(operation) == WAIT_CONDITION && operation->flags & STEP_TRIES;
  member->digest = digest_from(exec, exec->thread->frame, exec->at, member->locks);
  if (wait_of(operation) == WAIT_MUTEX)
    member->locked_digest = digest_of_return(exec);
  member->has_changed = member->effect || waits_in_call(operation);
  if (member->accesses > WATCHED_ACCESSES)
    pager_close_all(&exec->pager);
  member->effect = member->loads = member->accesses = 0;
  member->spurious_digest = member->has_changed ? 0 : member->spurious_digest;
  const struct move *spin = member->has_changed ? NULL : start_of_spin(member);
  member->status = operation->flags & STEP_ENDS ? STATUS_ENDED
                   : spin                       ? STATUS_SPINNING
                                                : STATUS_WAITING;
  if (spin && spin->ordinal <= member->spurious_ordinal)
    exec_end(exec, ENDING_DROPPED);
}

static void prepare_granted(struct exec *exec) {
  struct state *state = exec->state;
  uint32_t flags = running_member(exec)->operation.flags;
  if (running_member(exec)->status == STATUS_GRANTED && !threads_of(exec, state)->is_done &&
      !(flags & STEP_COMPARES)) {
    if (flags & STEP_ATOMIC)
      order_operation(exec);
    races_note_operation(exec);
  }
  if (calls_builtin(exec, exec->at, builtin_exit) && exec_argument(exec, 1).bits)
    report_leaked_threads(exec);
  thread_search_of(exec)->is_load = exec->at->op == OP_LOAD && !threads_of(exec, state)->is_done &&
                                    may_access_variable(exec) &&
                                    !exec->thread->frame->function->in_runtime;
}

static void note_ending(struct exec *exec) {
  enum ending ending = exec->state->ending;
  bool is_retry = calls_builtin(exec, exec->at, builtin_wakes_spuriously) ||
                  calls_builtin(exec, exec->at, builtin_exchanges);
  if (!is_retry)
    twins_note_upset(exec);
  if (ending == ENDING_EXIT && !running_member(exec)->is_isolated)
    flip_waiting(exec);
  else if (ending == ENDING_FAULT || ending == ENDING_LOST || is_retry)
    threads_note_cut(exec);
  else
    note_abandoned(exec);
}

bool threads_before_step(struct exec *exec) {
  struct state *state = exec->state;
  if (!threads_of(exec, state))
    return true;
  struct member *member = running_member(exec);
  struct operation operation = {0};
  if (member->status == STATUS_RUNNING && pause_in_loop(exec))
    return false;
  if (member->status == STATUS_RUNNING && find_point(exec, &operation)) {
    operation.site = user_place(exec).site;
    if (operation.flags & STEP_PEEKS) {
      operation.flags |= STEP_LOCKING;
      operation.keys[TOUCH_MEMORY] = member->operation.keys[TOUCH_MEMORY];
      member->operation = operation;
      if (operation.flags & STEP_WRITES)
        races_note_operation(exec);
    } else {
      arrive(exec, &operation);
    }
    if (state->ending) {
      // Within its own move, the path without the spurious event makes the same flips.
      if (member->ordinal != member->spurious_ordinal)
        threads_note_cut(exec);
      return false;
    }
  }
  if (member->status != STATUS_RUNNING && member->status != STATUS_GRANTED) {
    schedule(exec);
    return false;
  }
  if (member->status == STATUS_GRANTED && !cancel_before_operation(exec))
    return false;
  thread_search_of(exec)->is_stepping = true;
  if (state->ending)
    twins_note_upset(exec);
  else
    prepare_granted(exec);
  return !state->ending;
}

void threads_after_step(struct exec *exec, bool has_run) {
  struct thread_search *search = thread_search_of(exec);
  if (!search->is_stepping)
    return;
  search->is_stepping = false;
  if (has_run) {
    running_member(exec)->status = STATUS_RUNNING;
    running_member(exec)->loads += search->is_load;
  }
  if (exec->state->ending)
    note_ending(exec);
}

// In a threaded state its work is done by now. A lone thread gets here only to be stuck.
bool builtin_step(struct exec *exec) {
  struct operation operation = {0};
  if (running_threads(exec))
    return true;
  if (!read_step(exec, &operation))
    return false;
  if (!is_shut(exec, &operation))
    return true;
  if (!threads_begin(exec))
    return false;
  threads_show_schedule(exec);
  arrive(exec, &operation);
  return report_deadlock(exec);
}
