#include "exec/witness.h"

#include "exec/ask.h"

typedef VECTOR(const struct log_entry *) entry_vector;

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

static void prefer(struct exec *exec, struct path **path, const entry_vector *entries,
                   enum log_kind kind) {
  for (size_t i = entries->count; i--;) {
    struct path *better;
    if (entries->at[i]->kind == kind &&
        ask_extend(exec, *path, entries->at[i]->term, EFFORT_MODEST, &better) == ANSWER_FEASIBLE) {
      path_release(exec->solver, *path);
      *path = better;
    }
  }
}

static void add_entry(struct witness *witness, struct exec *exec, const struct path *path,
                      const struct log_entry *entry) {
  uint64_t value = entry->term ? path_evaluate(exec->solver, path, entry->term) : entry->count;
  byte_vector *bytes = &witness->bytes;
  switch (entry->kind) {
  case LOGGED_INPUT:
    VECTOR_PUSH(witness->inputs,
                (struct witness_input){entry->text, entry->layout, bytes->count, value});
    VECTOR_RESERVE(*bytes, bytes->count + value + 1);
    path_read_inputs(path, entry->number, (uint32_t)value, bytes->at + bytes->count);
    bytes->count += value;
    break;
  case LOGGED_OUTPUT:
    bytes =
        entry->number == SCRIPT_STREAM ? &witness->script : &witness->output[entry->number != 1];
    for (uint64_t i = 0; i < value; i++)
      VECTOR_PUSH(*bytes, (uint8_t)path_evaluate(exec->solver, path, entry->bytes[i]));
    break;
  case LOGGED_EXAMPLE:
    witness->untrue_example |= !value;
    if (!value)
      witness->unpredictable =
          "it went on with one example of a value, which these inputs do not give";
    break;
  case LOGGED_UNPREDICTABLE:
    witness->unpredictable = value ? entry->text : witness->unpredictable;
    break;
  case LOGGED_RESTART: witness->output[0].count = witness->output[1].count = 0; break;
  default: break;
  }
}

// The newest is first.
static entry_vector entries_of(const struct state *state) {
  entry_vector entries = {0};
  for (const struct log_entry *entry = state->past.log; entry; entry = entry->earlier)
    VECTOR_PUSH(entries, entry);
  return entries;
}

void witness_fill_inputs(struct witness *witness, struct exec *exec, const struct state *state,
                         const struct path *path) {
  entry_vector entries = entries_of(state);
  witness->inputs.count = witness->bytes.count = 0;
  for (size_t i = entries.count; i--;)
    if (entries.at[i]->kind == LOGGED_INPUT)
      add_entry(witness, exec, path, entries.at[i]);
  VECTOR_FREE(entries);
}

void witness_put_inputs(const struct witness *witness, byte_vector *out) {
  VECTOR_EACH (input, witness->inputs) {
    wire_put_text(out, input->name);
    wire_put_bytes(out, witness->bytes.at + input->first, input->count);
  }
}

void witness_fill(struct witness *witness, struct exec *exec, const struct state *state,
                  struct path *path) {
  entry_vector entries = entries_of(state);
  struct tracker tracker = pager_untrack(&exec->pager);
  path = path_share(path);
  prefer(exec, &path, &entries, LOGGED_EXAMPLE);
  prefer(exec, &path, &entries, LOGGED_PREFERENCE);

  witness->inputs.count = witness->bytes.count = witness->failed_allocations.count = 0;
  witness->output[0].count = witness->output[1].count = witness->script.count = 0;
  witness->unpredictable = state->past.unpredictable;
  witness->untrue_example = false;
  witness->exit_status = 0;
  while (entries.count)
    add_entry(witness, exec, path, VECTOR_POP(entries));
  if (state->ending == ENDING_EXIT)
    witness->exit_status = (uint8_t)path_evaluate(exec->solver, path, state->exit_status);
  else
    add_buffered_output(witness, exec, state, path);
  snapshot_free(&witness->snapshot);
  witness->discoveries.count = 0;
  VECTOR_PUSH(witness->discoveries, state->coverage.discovery);
  TELL(exec, witnessed, witness, state, path);
  exec->pager.tracker = tracker;
  path_release(exec->solver, path);
  VECTOR_FREE(entries);
}

void witness_free(struct witness *witness) {
  snapshot_free(&witness->snapshot);
  VECTOR_FREE(witness->inputs);
  VECTOR_FREE(witness->bytes);
  VECTOR_FREE(witness->output[0]);
  VECTOR_FREE(witness->output[1]);
  VECTOR_FREE(witness->script);
  VECTOR_FREE(witness->failed_allocations);
  VECTOR_FREE(witness->discoveries);
}
