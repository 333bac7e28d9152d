// Makes inputs, which are free, start from a seed, or are held to the values of a given test.
#include "base/text.h"
#include "exec/diff/diff.h"
#include "exec/executor.h"
#include "kernel/unnamed_inputs.h"

#include <string.h>

static const char *layout_of(const struct exec *exec, const struct block *block) {
  const struct object *object = block->object;
  bool whole = object && origin_zone(object->origin) != ZONE_HEAP && block->least == object->size;
  return whole ? exec->program->sites.at[origin_site(object->origin)].layout : "";
}

static bool is_unnamed(const char *name) { return text_starts_with(name, UNNAMED_PREFIX); }

// A test that lacks an unnamed input has zeros for it, which is the usual world.
static const struct given_input *next_given(struct state *state, const char *name) {
  static const struct given_input absent = {0};
  const struct given_input *next = state->inputs_made < state->given->values.count
                                       ? &state->given->values.at[state->inputs_made]
                                       : NULL;
  if (is_unnamed(name) && !(next && next->name && strcmp(next->name, name) == 0))
    return &absent;
  state->inputs_made += next != NULL;
  return next;
}

// Each byte is held to its value too, so that the path's test has it.
static bool take_given(struct exec *exec, const struct given_input *input,
                       const struct block *block, struct object *owned) {
  struct state *state = exec->state;
  for (uint64_t i = 0; i < block->most; i++) {
    uint8_t byte = i < input->count ? input->bytes[i] : 0;
    term_t variable = term_input(exec->terms, state->input_bytes++);
    if (!assume(exec, term_with(exec->terms, TERM_EQ, variable, byte)))
      return false;
    block_write(exec, block, owned, i, value_word(byte));
  }
  return true;
}

static bool check_given(struct exec *exec, const struct given_input *input,
                        const struct block *block) {
  if (!input)
    return lose(exec, LOSS_HARNESS_ERROR, "the given test has too few inputs");
  return !input->count || (block->least <= input->count && input->count <= block->most) ||
         lose(exec, LOSS_HARNESS_ERROR, "an input of the given test has another size");
}

// `inputs_made` is one more than the bytes that have been taken. What is left of them is standard
// input.
static struct given_input next_of_stream(struct state *state, const char *name, uint64_t count,
                                         uint8_t *size) {
  struct given_input all = state->seed->inputs.values.at[0];
  size_t taken = min_u64(state->inputs_made - (state->inputs_made > 0), all.count);
  if (strcmp(name, UNNAMED_STDIN_SIZE) == 0) {
    *size = (uint8_t)min_u64(all.count - taken, UNNAMED_STDIN_BYTES);
    return (struct given_input){size, sizeof *size, NULL};
  }
  if (is_unnamed(name) && strcmp(name, UNNAMED_STDIN) != 0)
    return (struct given_input){0};
  state->inputs_made = (uint32_t)(1 + taken + count);
  return (struct given_input){all.bytes + taken, all.count - taken, NULL};
}

// Empty if the seed has nothing for the input.
static struct given_input next_of_seed(struct state *state, const char *name) {
  const struct given_inputs *inputs = &state->seed->inputs;
  for (size_t i = state->inputs_made; i < inputs->values.count; i++)
    if (strcmp(inputs->values.at[i].name, name) == 0) {
      state->inputs_made = (uint32_t)i + 1;
      return inputs->values.at[i];
    }
  return (struct given_input){0};
}

static void take_seed(struct exec *exec, const char *name, uint64_t count) {
  struct state *state = exec->state;
  if (state->seed->kind == SEED_RANDOM) {
    struct random random = {state->seed->random + ((uint64_t)state->input_bytes << 32)};
    for (uint32_t i = 0; i < count; i++)
      path_suggest(exec->solver, &state->path, state->input_bytes + i,
                   (uint8_t)random_next(&random));
    return;
  }
  uint8_t size;
  struct given_input value = state->seed->kind == SEED_STREAM
                                 ? next_of_stream(state, name, count, &size)
                                 : next_of_seed(state, name);
  for (uint32_t i = 0; i < count && i < value.count; i++)
    path_suggest(exec->solver, &state->path, state->input_bytes + i, value.bytes[i]);
}

static bool make_input(struct exec *exec, struct block block, const char *name) {
  struct state *state = exec->state;
  name = *name ? name : "unnamed";
  if (exec->exit_catcher && version_repeats_input(exec, &block, name))
    return !state->ending;
  portable_note_first_input(exec);
  state->input_bytes = lineage_take(exec, STEP_INPUT, state->input_bytes);
  if (state->script)
    exec->request = REQUEST_SCRIPT;
  if (block.most > MAX_INPUT_BYTES - state->input_bytes)
    return lose(exec, LOSS_UNSUPPORTED, "more than 4 MB of symbolic input on one path");
  const struct given_input *given = state->given && block.most ? next_given(state, name) : NULL;
  if (state->given && block.most && !check_given(exec, given, &block))
    return false;
  state_add_event(exec->pool, state,
                  (struct event){.kind = EVENT_INPUT,
                                 .text = name,
                                 .layout = layout_of(exec, &block),
                                 .number = state->input_bytes,
                                 .count = (uint32_t)block.most,
                                 .term = block.length});
  struct object *owned = block.object ? own_object(exec, block.object) : NULL;
  if (given)
    return take_given(exec, given, &block, owned);
  if (state->seed && block.most)
    take_seed(exec, name, block.most);
  for (uint64_t i = 0; i < block.most; i++)
    block_write(
        exec, &block, owned, i,
        (struct value){.term = term_input(exec->terms, state->input_bytes++), .tag = TAG_TERM});
  return true;
}

bool builtin_make_symbolic(struct exec *exec) {
  struct block block;
  const char *name;
  return block_check(exec, exec_argument(exec, 0), exec_argument(exec, 1), ACCESS_WRITE, &block) &&
         block_text(exec, exec_argument(exec, 2), &name) && make_input(exec, block, name);
}

bool builtin_map_input(struct exec *exec) {
  const char *name;
  if (!block_text(exec, exec_argument(exec, 1), &name))
    return false;
  portable_note_first_input(exec); // before the object is there
  term_t size = value_term(exec->terms, exec_argument(exec, 0), exec->pointer_width);
  struct bounds bounds = solver_bounds(exec->solver, exec->state->path, size);
  struct object *object =
      memory_allocate(&exec->pager, &exec->state->memory, ZONE_STATIC, 0, bounds.high, 1);
  if (!object)
    return lose(exec, LOSS_UNSUPPORTED, "more objects than the address space holds");
  object->least_size = bounds.low;
  object->size_term = bounds.low < bounds.high ? size : TERM_NONE;
  struct value start = value_pointer(object->address, object->origin);
  struct block block = {
      .object = object, .least = bounds.low, .most = bounds.high, .length = object->size_term};
  return make_input(exec, block, name) && give(exec, start);
}

bool builtin_seeded_value(struct exec *exec) {
  const struct state *state = exec->state;
  term_t term = value_term(exec->terms, exec_argument(exec, 0), 64);
  return give(
      exec, value_word(state->seed ? path_evaluate(exec->solver, state->path, term) : UINT64_MAX));
}
