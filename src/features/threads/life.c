// Starts a state's threads, and keeps their thread-local variables.
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "features/lazy.h"
#include "features/obstacle.h"
#include "features/threads/system/system.h"

#include <string.h>

bool threads_begin(struct exec *exec) {
  struct state *state = exec->state;
  if (threads_of(exec, state))
    return true;
  if (!lazy_insist_on_real(exec))
    return false;
  if (!thread_search_of(exec)->places) {
    thread_search_of(exec)->places = exec_instruction_array(exec, sizeof(uint32_t));
    places_watch(exec, 0);
    feature_listen(exec, FEATURE_threads, true);
    obstacle_met(exec, MODE(THREADS));
  }
  feature_listen(exec, FEATURE_thread_steps, true);
  // What follows depends on states that are forked later, so it never counts as finished.
  stand_apart(exec);
  lineage_spoil(state->lineage);
  struct epoch *epoch = epoch_new(exec);
  struct threads *threads = *threads_place(exec, state) = pool_take(exec->pool, threads_size(1));
  state_set(state, STATE_ALONE, true);
  *threads = (struct threads){
      .count = 1, .epoch = epoch, .summed = state->lineage ? state->lineage->length : 0};
  threads->members[0] = (struct member){0};
  given_schedule_open(exec, state, &threads->given, NULL);
  threads->calls.are_points = map_find(&epoch->racy, KEY_OF_CALLS);
  move_make(exec, 0, NULL);
  return true;
}

void threads_show_schedule(struct exec *exec) {
  struct threads *threads = running_threads(exec);
  if (!threads->shows_schedule)
    note_unpredictable(exec, TERM_TRUE,
                       threads->spaces.root ? "its processes may be scheduled otherwise"
                                            : "its threads may be scheduled otherwise");
  threads->shows_schedule = true;
}

bool threads_begin_alone(struct exec *exec) {
  if (!running_threads(exec) && !state_is(exec->state, STATE_SUPPOSING) && threads_begin(exec))
    running_threads(exec)->is_done = true;
  if (running_threads(exec))
    threads_show_schedule(exec);
  return running_threads(exec);
}

// A process that has ended, with all that it did before the running thread's move, leaves its
// number and its clock to the next.
static uint32_t spare_number(const struct threads *threads) {
  const struct member *own = &threads->members[threads->current];
  for (uint32_t i = 1; i < threads->count; i++) {
    const struct member *member = &threads->members[i];
    if (member->status == STATUS_ENDED && threads_in(threads, i) == thread_bit(i) &&
        move_time(own->known, CLOCK_KNOWN, i) >= member->ordinal &&
        move_time(own->move, CLOCK_ORDER, i) >= member->ordinal)
      return i;
  }
  return threads->count;
}

struct member *member_add(struct exec *exec, bool may_reuse) {
  struct threads *threads = running_threads(exec);
  uint32_t number = may_reuse ? spare_number(threads) : threads->count, ordinal = 0;
  if (number == MOST_THREADS) {
    lose(exec, LOSS_UNSUPPORTED, "more than 64 threads in all, or processes at once");
    return NULL;
  }
  if (number == threads->count) {
    struct threads *old = threads;
    threads = *threads_place(exec, exec->state) =
        memcpy(pool_take(exec->pool, threads_size(number + 1)), old, threads_size(number));
    pool_give(exec->pool, old, threads_size(threads->count++));
  } else {
    frames_release(exec->pool, threads->members[number].parked.frame);
    ordinal = threads->members[number].ordinal;
  }
  threads->is_done = false;
  pager_close_all(&exec->pager);
  const struct member *creator = running_member(exec);
  threads->members[number] = (struct member){
      .move = creator->move,
      .known = creator->known,
      .ordinal = ordinal,
      .creation = user_location(exec),
      .creation_path = child_path(exec, current_call_path(exec), exec_index(exec, exec->at)),
      .process = creator->process,
      .parent = creator->parent,
      .has_copies = true,
      .has_changed = ordinal != 0,
      .status = STATUS_NEW};
  return &threads->members[number];
}

bool builtin_start_thread(struct exec *exec) {
  uint64_t stack_size = concrete_argument(exec, 4);
  if (!threads_begin(exec))
    return false;
  threads_show_schedule(exec);
  for (uint32_t i = 0; i < COUNT_OF(thread_search_of(exec)->streams); i++)
    thread_search_of(exec)->streams[i] = value_origin(exec_argument(exec, 2 + i));
  const struct function *start = program_function_at(exec->program, exec_argument(exec, 0).bits);
  program_lower(exec->program, start);
  struct member *member = member_add(exec, false);
  if (!member)
    return false;
  member->parked.next = exec->program->code.at + start->entry;
  struct frame *frame = frame_enter(exec->pool, &member->parked, NULL, start);
  member->parked.number = running_threads(exec)->count - 1;
  member->parked.stack_size = (uint32_t)min_u64(stack_size, INT32_MAX);
  frame->stack_bytes += STACK_LIMIT - member->parked.stack_size;
  frame->call_path = member->creation_path;
  frame->registers[0] = exec_argument(exec, 1);
  frame->serial = ++exec->state->past.serials; // so that it does not depend on the schedule
  member->record = value_origin(exec_argument(exec, 1));
  member->identity_offset = (uint32_t)exec_argument(exec, 5).bits;
  twins_note_start(exec, exec_argument(exec, 6), exec_argument(exec, 7), exec_argument(exec, 8));
  exec->counters->threads++;
  return give(exec, value_word(running_threads(exec)->count - 1));
}

bool builtin_pick(struct exec *exec) {
  uint32_t count = (uint32_t)concrete_argument(exec, 0), way = 0;
  struct threads *threads = running_threads(exec);
  if (count < 2 || !threads)
    return give(exec, value_word(0));
  if (!given_schedule_pick(&threads->given, &way) && !seeding_of(exec, exec->state)->given)
    way = choose_freely(exec, count);
  way = way < count ? way : 0;
  move_note_pick(exec, way);
  return give(exec, value_word(way));
}

bool builtin_isolate(struct exec *exec) {
  if (running_threads(exec))
    running_member(exec)->is_isolated = exec_argument(exec, 0).bits;
  return true;
}

// For what a virtual machine does on demand, such as initialising a class. Whichever thread needs
// it first does it, and it counts as done before all others.
bool builtin_hide_accesses(struct exec *exec) {
  if (!running_threads(exec))
    return true;
  struct member *member = running_member(exec);
  member->hidden += exec_argument(exec, 0).bits ? 1 : member->hidden ? -1 : 0;
  return true;
}

bool builtin_result_is_used(struct exec *exec) {
  struct user_place place = user_place(exec);
  const struct instruction *call = &exec->program->code.at[place.site];
  if (!place.site || !call->extra)
    return give(exec, value_word(!place.site));
  const uint64_t *live = live_registers(&exec->analysis, place.frame->function, place.site + 1);
  uint32_t index = operand_index(call->result);
  return give(exec, value_word(live[index / 64] >> index % 64 & 1));
}

static const struct global *global_of(const struct program *program, uint64_t origin) {
  size_t low = 0;
  for (size_t high = program->globals.count; high - low > 1;) {
    size_t middle = (low + high) / 2;
    if (origin_slot(program->globals.at[middle].origin) <= origin_slot(origin))
      low = middle;
    else
      high = middle;
  }
  if (program->globals.at[low].origin != origin) // those added during the run are in no order
    VECTOR_EACH (global, program->globals)
      if (origin_slot(global->origin) == origin_slot(origin))
        return global;
  return &program->globals.at[low];
}

static uint64_t local_index(uint64_t origin, uint32_t thread) {
  return (uint64_t)origin_slot(origin) * MOST_THREADS + thread;
}

static const struct object *local_copy(const struct exec *exec, const void *leaf) {
  return tree_get(&exec->state->memory.zones[ZONE_STATIC].objects, (uintptr_t)leaf >> 1);
}

void find_thread_local(struct exec *exec, struct value *place) {
  struct value pointer = *place;
  struct threads *threads = running_threads(exec);
  if (!threads || !running_member(exec)->has_copies)
    return;
  const struct global *global = global_of(exec->program, pointer.tag);
  uint64_t index = local_index(pointer.tag, threads->current);
  if (!tree_get(&threads->locals, index)) {
    const struct object *copy = memory_copy_global(&exec->pager, &exec->state->memory, global);
    *tree_own(exec->pool, &threads->locals, index) =
        (void *)((uintptr_t)origin_slot(copy->origin) << 1 | 1);
  }
  const struct object *copy = local_copy(exec, tree_get(&threads->locals, index));
  *place = value_pointer(copy->address + (pointer.bits - global->address), copy->origin);
}

void thread_inherit_locals(struct exec *exec, struct member *member,
                           const struct member *original) {
  struct threads *threads = running_threads(exec);
  member->has_copies = original && original->has_copies;
  if (!member->has_copies)
    return;
  VECTOR_EACH (global, exec->program->globals) {
    uint64_t own = local_index(global->origin, (uint32_t)(member - threads->members));
    void *leaf = tree_get(&threads->locals,
                          local_index(global->origin, (uint32_t)(original - threads->members)));
    if (leaf != tree_get(&threads->locals, own))
      *tree_own(exec->pool, &threads->locals, own) = leaf;
  }
}

void thread_end_locals(struct exec *exec) {
  const struct threads *threads = running_threads(exec);
  if (!running_member(exec)->has_copies)
    return;
  VECTOR_EACH (global, exec->program->globals) {
    const void *leaf = tree_get(&threads->locals, local_index(global->origin, threads->current));
    if (leaf) {
      threads_note_end(exec, local_copy(exec, leaf));
      memory_remove(&exec->pager, &exec->state->memory, local_copy(exec, leaf)->origin);
    }
  }
}
