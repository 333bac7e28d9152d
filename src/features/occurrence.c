// Keeps the least input on which an event happens; see ir/occurrences.h. It never forks, and leaves
// the state as it was.
#include "exec/ask.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/memory/block.h"
#include "features/table.h"
#include "ir/occurrences.h"

#include <assert.h>

enum { EVENT, CONDITION, KEYS, KEYS_LENGTH, FIRST_RANGE }; // the arguments
enum { KEY_BYTES = 2 };

static struct block range_at(struct exec *exec, uint32_t argument) {
  struct value pointer = exec_argument(exec, argument), length = exec_argument(exec, argument + 1);
  const struct object *object = memory_find(&exec->state->memory, value_origin(pointer));
  assert(object && !value_is_term(pointer) && !value_is_term(length));
  assert(pointer.bits - object->address + length.bits <= object->size);
  return (struct block){object, pointer.bits - object->address, length.bits, length.bits,
                        TERM_NONE};
}

// Narrows the path to where the key is at most `limit`, if it can be.
static bool cap(struct exec *exec, struct path **path, term_t key, uint64_t limit) {
  struct path *capped;
  if (ask_extend(exec, *path, term_within(exec->terms, key, 0, limit), EFFORT_KEEN, &capped) !=
      ANSWER_FEASIBLE)
    return false;
  path_release(exec->solver, *path);
  *path = capped;
  return true;
}

// Most keys are already as low as the path allows, or can be very low, so those are tried first.
static uint32_t lower_key(struct exec *exec, struct path **path, term_t key) {
  uint64_t value = path_evaluate(exec->solver, *path, key);
  if (value && cap(exec, path, key, value - 1))
    for (uint64_t least = 0; least < (value = path_evaluate(exec->solver, *path, key));) {
      uint64_t limit = min_u64(2 * least, least + (value - least) / 2);
      if (!cap(exec, path, key, limit))
        least = limit + 1;
    }
  ask_constrain(exec, path, term_with(exec->terms, TERM_EQ, key, value));
  return (uint32_t)value;
}

// Moves the model to the path's least input. False, perhaps early, unless that is below `best`.
static bool lower_keys(struct exec *exec, struct path **path, const struct occurrence *best,
                       u32_vector *keys) {
  struct block block = range_at(exec, KEYS);
  bool is_tied = best;
  for (uint64_t i = 0; i < block.most / KEY_BYTES; i++) {
    struct value value =
        object_read(&exec->pager, block.object, block.offset + i * KEY_BYTES, KEY_BYTES);
    term_t key = value_term(exec->terms, value, 8 * KEY_BYTES);
    if (is_tied && path_evaluate(exec->solver, *path, key) > best->keys.at[i] &&
        !cap(exec, path, key, best->keys.at[i]))
      return false;
    VECTOR_PUSH(*keys, value_is_term(value) ? lower_key(exec, path, key) : (uint32_t)value.bits);
    is_tied = is_tied && keys->at[i] == best->keys.at[i];
  }
  return !is_tied;
}

static void fill(struct exec *exec, struct occurrence *occurrence, const struct path *path) {
  occurrence->input.count = exec->state->past.input_bytes;
  VECTOR_RESERVE(occurrence->input, occurrence->input.count + 1);
  path_read_inputs(path, 0, exec->state->past.input_bytes, occurrence->input.at);
  for (uint32_t argument = FIRST_RANGE; argument < exec->at->width; argument += 2) {
    struct block block = range_at(exec, argument);
    byte_vector bytes = {0};
    for (uint64_t i = 0; i < block.most; i++) {
      struct value byte = object_read(&exec->pager, block.object, block.offset + i, 1);
      VECTOR_PUSH(bytes,
                  value_is_term(byte) ? path_evaluate(exec->solver, path, byte.term) : byte.bits);
    }
    VECTOR_PUSH(occurrence->ranges, bytes);
  }
}

static bool builtin_occurrence(struct exec *exec) {
  struct occurrences *occurrences = feature_options(exec)->occurrences;
  if (!occurrences)
    return lose(exec, LOSS_UNSUPPORTED, "__tine_occurrence, in a run that keeps no occurrences");
  term_t condition = value_term(exec->terms, exec_argument(exec, CONDITION), 1);
  if (condition == TERM_FALSE)
    return true;
  struct path *path = NULL;
  if (condition == TERM_TRUE)
    path = path_share(exec->state->path);
  else if (ask_extend(exec, exec->state->path, condition, EFFORT_FULL, &path) == ANSWER_UNKNOWN)
    note_loss(exec, LOSS_SOLVER_TIMEOUT, "");
  uint64_t event = exec_argument(exec, EVENT).bits;
  const struct occurrence *best = occurrences_find(occurrences, event);
  u32_vector keys = {0};
  if (path && lower_keys(exec, &path, best, &keys)) {
    struct occurrence occurrence = {event, .keys = keys};
    fill(exec, &occurrence, path);
    occurrences_offer(occurrences, occurrence);
  } else {
    VECTOR_FREE(keys);
  }
  path_release(exec->solver, path);
  return true;
}

static void save(struct exec *exec, byte_vector *out) {
  const struct feature_options *options = feature_options(exec);
  occurrences_put(options->occurrences ? options->occurrences : &(struct occurrences){0}, out);
}

static void add(struct exec *exec, struct wire *wire) {
  if (feature_options(exec)->occurrences)
    occurrences_add(feature_options(exec)->occurrences, wire);
  else
    wire_get_below(wire, 1);
}

static const struct builtin builtins[] = {
    BUILTIN(occurrence),
    {0},
};

const struct feature occurrence_feature = {
    .name = "occurrence", .save = save, .add = add, .builtins = builtins};
