// Makes, copies and frees a state's threads, and their thread-local variables.
#include "exec/reduce/compare.h"
#include "exec/threads/insides.h"

#include <string.h>

struct threads *threads_copy(struct pool *pool, const struct threads *threads) {
  size_t size = threads_size(threads->count);
  struct threads *copy = memcpy(pool_take(pool, size), threads, size);
  for (uint32_t i = 0; i < copy->count; i++)
    tree_retain(copy->members[i].parked.frame);
  tree_retain(copy->moves);
  tree_retain(copy->epoch);
  tree_retain(copy->resumed);
  tree_retain(copy->latest.root);
  tree_retain(copy->written.root);
  tree_retain(copy->lines.root);
  tree_retain(copy->locals.root);
  return copy;
}

void threads_release(struct exec *exec, struct threads *threads) {
  for (uint32_t i = 0; i < threads->count; i++)
    frames_release(exec->pool, threads->members[i].parked.frame);
  backtrack_point_release(exec, threads->resumed);
  moves_release(exec, threads->moves);
  epoch_release(exec, threads->epoch);
  tree_release(exec->pool, threads->latest, NULL);
  tree_release(exec->pool, threads->written, NULL);
  tree_release(exec->pool, threads->locals, NULL);
  lines_release(exec->pool, threads->lines);
  pool_give(exec->pool, threads, threads_size(threads->count));
}

void threads_mark(struct exec *exec, struct map *seen, const struct threads *threads) {
  for (uint32_t i = 0; i < threads->count; i++)
    frames_mark(exec->terms, seen, threads->members[i].parked.frame);
}

void thread_search_mark(struct exec *exec, struct map *seen) {
  for (struct backtrack_point *at = exec->thread_search.backtrack_points; at; at = at->after) {
    exec_mark(exec, seen, at->state);
    members_mark(exec->terms, seen, &at->members);
  }
}

void thread_search_free(struct thread_search *search) {
  free(search->places);
  VECTOR_FREE(search->racy);
  VECTOR_FREE(search->closed);
  map_free(&search->racy_known);
  map_free(&search->restarts);
  map_free(&search->keys);
  map_free(&search->lines);
  map_free(&search->blamed);
}

bool threads_parked(const struct threads *threads, uint32_t number, const struct thread **thread) {
  if (number >= threads->count)
    return false;
  const struct member *member = &threads->members[number];
  *thread = member->parked.frame && member->status != STATUS_ENDED ? &member->parked : NULL;
  return true;
}

bool threads_are_done(const struct threads *threads) { return threads->is_done; }

static bool may_have_threads(const struct state *state) {
  return !state->reduced.lazy && !state->native.has_called;
}

bool threads_begin(struct exec *exec) {
  struct state *state = exec->state;
  if (state->threads)
    return true;
  if (!may_have_threads(state))
    return lose(exec, LOSS_UNSUPPORTED, "threads together with --lazy or a native library");
  if (!exec->thread_search.places) {
    exec->thread_search.places = xcalloc(exec->program->code.count, sizeof(uint32_t));
    places_watch(exec, 0);
  }
  // What follows depends on states that are forked later, so it never counts as finished.
  reduce_note_loss(exec);
  lineage_spoil(state->lineage);
  struct epoch *epoch = epoch_new(exec);
  struct threads *threads = state->threads = pool_take(exec->pool, threads_size(1));
  *threads = (struct threads){.count = 1, .epoch = epoch};
  threads->members[0] = (struct member){0};
  given_schedule_open(state, &threads->given, NULL);
  move_make(exec, 0, NULL);
  note_unpredictable(exec, TERM_TRUE, "its threads may be scheduled otherwise");
  return true;
}

bool threads_begin_alone(struct exec *exec) {
  if (!exec->state->threads && may_have_threads(exec->state) && threads_begin(exec))
    exec->state->threads->is_done = true;
  return exec->state->threads;
}

static struct member *add_member(struct exec *exec) {
  struct threads *old = exec->state->threads;
  struct threads *threads = exec->state->threads =
      memcpy(pool_take(exec->pool, threads_size(old->count + 1)), old, threads_size(old->count));
  pool_give(exec->pool, old, threads_size(old->count));
  threads->is_done = false;
  pager_close_all(&exec->pager);
  return &threads->members[threads->count++];
}

bool builtin_start_thread(struct exec *exec) {
  uint64_t stack_size = concrete_argument(exec, 4);
  if (!threads_begin(exec))
    return false;
  if (exec->state->threads->count == MOST_THREADS)
    return lose(exec, LOSS_UNSUPPORTED, "more than 64 threads in all");
  for (uint32_t i = 0; i < COUNT_OF(exec->thread_search.streams); i++)
    exec->thread_search.streams[i] = value_origin(exec_argument(exec, 2 + i));
  const struct function *start = program_function_at(exec->program, exec_argument(exec, 0).bits);
  uint32_t call_path = child_path(exec, current_call_path(exec), exec_index(exec, exec->at));
  struct member *member = add_member(exec);
  *member = (struct member){.parked.next = exec->program->code.at + start->entry,
                            .move = running_member(exec)->move,
                            .known = running_member(exec)->known,
                            .creation = user_location(exec),
                            .creation_path = call_path,
                            .status = STATUS_NEW};
  struct frame *frame = frame_enter(exec->pool, &member->parked, NULL, start);
  member->stack_size = stack_start(frame, stack_size);
  frame->call_path = call_path;
  frame->registers[0] = exec_argument(exec, 1);
  exec->counters->threads++;
  return give(exec, value_word(exec->state->threads->count - 1));
}

bool builtin_pick(struct exec *exec) {
  uint32_t count = (uint32_t)concrete_argument(exec, 0), way = 0;
  struct threads *threads = exec->state->threads;
  if (count < 2 || !threads)
    return give(exec, value_word(0));
  if (!given_schedule_pick(&threads->given, &way) && !exec->state->given)
    way = choose_freely(exec, count);
  way = way < count ? way : 0;
  move_note_pick(exec, way);
  return give(exec, value_word(way));
}

bool builtin_isolate(struct exec *exec) {
  if (exec->state->threads)
    running_member(exec)->is_isolated = exec_argument(exec, 0).bits;
  return true;
}

bool builtin_result_is_used(struct exec *exec) {
  struct user_place place = user_place(exec);
  const struct instruction *call = &exec->program->code.at[place.site];
  if (!place.site || !call->extra)
    return give(exec, value_word(!place.site));
  const uint64_t *live =
      live_registers(&exec->reducer.analysis, place.frame->function, place.site + 1);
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
  return &program->globals.at[low];
}

static const struct object *local_copy(const struct exec *exec, const void *leaf) {
  return tree_get(&exec->state->memory.zones[ZONE_STATIC].objects, (uintptr_t)leaf >> 1);
}

struct value thread_local_address(struct exec *exec, struct value pointer) {
  struct threads *threads = exec->state->threads;
  if (!threads || !threads->current)
    return pointer;
  const struct global *global = global_of(exec->program, pointer.tag);
  uint64_t index = (uint64_t)origin_slot(pointer.tag) * MOST_THREADS + threads->current;
  if (!tree_get(&threads->locals, index)) {
    const struct object *copy = memory_copy_global(&exec->pager, &exec->state->memory, global);
    *tree_own(exec->pool, &threads->locals, index) =
        (void *)((uintptr_t)origin_slot(copy->origin) << 1 | 1);
  }
  const struct object *copy = local_copy(exec, tree_get(&threads->locals, index));
  return value_pointer(copy->address + (pointer.bits - global->address), copy->origin);
}

void thread_end_locals(struct exec *exec) {
  const struct threads *threads = exec->state->threads;
  VECTOR_EACH (global, exec->program->globals) {
    const void *leaf = tree_get(
        &threads->locals, (uint64_t)origin_slot(global->origin) * MOST_THREADS + threads->current);
    if (leaf) {
      threads_note_end(exec, local_copy(exec, leaf));
      memory_remove(&exec->pager, &exec->state->memory, local_copy(exec, leaf)->origin);
    }
  }
}
