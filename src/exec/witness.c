#include "exec/witness.h"

#include "diff/tables.h"
#include "exec/ask.h"
#include "exec/promise.h"

typedef VECTOR(const struct event *) event_vector;

struct value watched_pointer(struct exec *exec, const struct state *state, unsigned which) {
  struct value place = exec->watched_output[which];
  const struct object *object =
      origin_names_object(place.tag) ? memory_find(&state->memory, place.tag) : NULL;
  return object ? object_read(&exec->pager, object, place.bits - object->address,
                              exec->program->pointer_bytes)
                : value_word(0);
}

static uint64_t evaluate(struct exec *exec, const struct path *path, struct value value) {
  return value_is_term(value) ? path_evaluate(exec->solver, path, value.term) : value.bits;
}

static void add_buffered_output(struct witness *witness, struct exec *exec,
                                const struct state *state, const struct path *path) {
  struct value begin = watched_pointer(exec, state, 0);
  const struct object *buffer = origin_names_object(value_origin(begin))
                                    ? memory_find(&state->memory, value_origin(begin))
                                    : NULL;
  if (!buffer || buffer->dead)
    return;
  uint64_t end = evaluate(exec, path, watched_pointer(exec, state, 1)) - buffer->address;
  uint64_t first = evaluate(exec, path, begin) - buffer->address;
  const struct object *gaps = memory_find(&state->memory, value_origin(exec->watched_output[2]));
  for (uint64_t at = first; at < end && end <= buffer->size; at++)
    if (at - first >= gaps->size ||
        !evaluate(exec, path, object_read(&exec->pager, gaps, at - first, 1)))
      VECTOR_PUSH(witness->output[0],
                  (uint8_t)evaluate(exec, path, object_read(&exec->pager, buffer, at, 1)));
}

static void prefer(struct exec *exec, struct path **path, const event_vector *events,
                   enum event_kind kind) {
  for (size_t i = events->count; i--;) {
    struct path *better;
    if (events->at[i]->kind == kind &&
        ask_extend(exec, *path, events->at[i]->term, EFFORT_MODEST, &better) == ANSWER_FEASIBLE) {
      path_release(exec->solver, *path);
      *path = better;
    }
  }
}

static void add_event(struct witness *witness, struct exec *exec, const struct path *path,
                      const struct event *event) {
  uint64_t value = event->term ? path_evaluate(exec->solver, path, event->term) : event->count;
  byte_vector *bytes = &witness->bytes;
  switch (event->kind) {
  case EVENT_INPUT:
    VECTOR_PUSH(witness->inputs,
                (struct witness_input){event->text, event->layout, bytes->count, value});
    VECTOR_RESERVE(*bytes, bytes->count + value + 1);
    path_read_inputs(path, event->number, (uint32_t)value, bytes->at + bytes->count);
    bytes->count += value;
    break;
  case EVENT_OUTPUT:
    bytes = &witness->output[event->number != 1];
    for (uint64_t i = 0; i < value; i++)
      VECTOR_PUSH(*bytes, (uint8_t)path_evaluate(exec->solver, path, event->bytes[i]));
    break;
  case EVENT_EXAMPLE:
    witness->untrue_example |= !value;
    if (!value)
      witness->unpredictable =
          "it went on with one example of a value, which these inputs do not give";
    break;
  case EVENT_UNPREDICTABLE:
    witness->unpredictable = value ? event->text : witness->unpredictable;
    break;
  case EVENT_FAILED_ALLOCATION: VECTOR_PUSH(witness->failed_allocations, event->number); break;
  case EVENT_STAGE:
    if (event->number == VERSION_NEW)
      witness->output[0].count = witness->output[1].count = 0;
    break;
  case EVENT_REPEATED_INPUT:
  case EVENT_PREFERENCE:
  case EVENT_STRAY_POINTER:
  case EVENT_MERGE: break;
  }
}

void witness_fill(struct witness *witness, struct exec *exec, const struct state *state,
                  struct path *path) {
  event_vector events = {0};
  for (const struct event *event = state->events; event; event = event->earlier)
    VECTOR_PUSH(events, event);
  struct tracker tracker = pager_untrack(&exec->pager);
  path = path_share(path);
  prefer(exec, &path, &events, EVENT_EXAMPLE);
  prefer(exec, &path, &events, EVENT_PREFERENCE);

  witness->inputs.count = witness->bytes.count = witness->failed_allocations.count = 0;
  witness->output[0].count = witness->output[1].count = 0;
  witness->unpredictable = state->unpredictable;
  witness->untrue_example = false;
  witness->exit_status = 0;
  while (events.count)
    add_event(witness, exec, path, VECTOR_POP(events));
  if (state->threads) {
    size_t first = witness->bytes.count;
    threads_write_schedule(exec, state->threads, &witness->bytes);
    VECTOR_PUSH(witness->inputs,
                (struct witness_input){SCHEDULE_INPUT, "", first, witness->bytes.count - first});
  }
  if (state->ending == ENDING_EXIT)
    witness->exit_status = (uint8_t)path_evaluate(exec->solver, path, state->exit_status);
  else
    add_buffered_output(witness, exec, state, path);
  snapshot_free(&witness->snapshot);
  if (state->ending == ENDING_EXIT && exec->watched_objects)
    snapshot_take(&witness->snapshot, exec, state, path);
  witness->discoveries.count = 0;
  VECTOR_PUSH(witness->discoveries, state->discovery);
  coverage_list_paid(exec, state, path, &witness->discoveries);
  exec->pager.tracker = tracker;
  path_release(exec->solver, path);
  VECTOR_FREE(events);
}

void witness_free(struct witness *witness) {
  snapshot_free(&witness->snapshot);
  VECTOR_FREE(witness->inputs);
  VECTOR_FREE(witness->bytes);
  VECTOR_FREE(witness->output[0]);
  VECTOR_FREE(witness->output[1]);
  VECTOR_FREE(witness->failed_allocations);
  VECTOR_FREE(witness->discoveries);
}
