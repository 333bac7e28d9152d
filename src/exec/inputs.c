// Makes inputs, which are free, start from a seed, or are held to the values of a given test.
#include "exec/diff/diff.h"
#include "exec/executor.h"

#include <string.h>

static const char *layout_of(const struct exec *exec, const struct block *block) {
  const struct object *object = block->object;
  bool whole = object && origin_zone(object->origin) != ZONE_HEAP && block->least == object->size;
  return whole ? exec->program->sites.at[origin_site(object->origin)].layout : "";
}

// Each byte is held to its value too, so that the path's test has it.
static bool take_given(struct exec *exec, const struct block *block, struct object *owned) {
  struct state *state = exec->state;
  const struct given_input *input = &state->given->values.at[state->inputs_made++];
  for (uint64_t i = 0; i < block->most; i++) {
    uint8_t byte = i < input->count ? input->bytes[i] : 0;
    term_t variable = term_input(exec->terms, state->input_bytes++);
    if (!assume(exec, term_with(exec->terms, TERM_EQ, variable, byte)))
      return false;
    block_write(exec, block, owned, i, value_word(byte));
  }
  return true;
}

static bool check_given(struct exec *exec, const struct block *block) {
  const struct state *state = exec->state;
  if (state->inputs_made == state->given->values.count)
    return lose(exec, LOSS_HARNESS_ERROR, "the given test has too few inputs");
  size_t count = state->given->values.at[state->inputs_made].count;
  return (block->least <= count && count <= block->most) ||
         lose(exec, LOSS_HARNESS_ERROR, "an input of the given test has another size");
}

// Empty if the seed has nothing for the input.
static struct given_input next_of_seed(struct state *state, const char *name) {
  const struct given_inputs *inputs = &state->seed->inputs;
  if (state->seed->kind == SEED_STREAM) {
    struct given_input all = inputs->values.at[0];
    size_t taken = min_u64(state->input_bytes, all.count);
    state->inputs_made = 1;
    return (struct given_input){all.bytes + taken, all.count - taken, NULL};
  }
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
  struct given_input value = next_of_seed(state, name);
  for (uint32_t i = 0; i < count && i < value.count; i++)
    path_suggest(exec->solver, &state->path, state->input_bytes + i, value.bytes[i]);
}

bool builtin_make_symbolic(struct exec *exec) {
  struct block block;
  const char *name;
  if (!block_check(exec, exec_argument(exec, 0), exec_argument(exec, 1), ACCESS_WRITE, &block) ||
      !block_text(exec, exec_argument(exec, 2), &name))
    return false;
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
  bool given = state->given && block.most;
  if (given && !check_given(exec, &block))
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
    return take_given(exec, &block, owned);
  if (state->seed && block.most)
    take_seed(exec, name, block.most);
  for (uint64_t i = 0; i < block.most; i++)
    block_write(
        exec, &block, owned, i,
        (struct value){.term = term_input(exec->terms, state->input_bytes++), .tag = TAG_TERM});
  return true;
}

bool builtin_seeded_value(struct exec *exec) {
  const struct state *state = exec->state;
  term_t term = value_term(exec->terms, exec_argument(exec, 0), 64);
  return give(
      exec, value_word(state->seed ? path_evaluate(exec->solver, state->path, term) : UINT64_MAX));
}
