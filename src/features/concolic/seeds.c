#include "features/concolic/seeds.h"

#include "base/random.h"
#include "base/text.h"
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/builtins/inputs.h"
#include "exec/checks/fault.h"
#include "exec/memory/block.h"
#include "exec/memory/transfer.h"
#include "kernel/unnamed_inputs.h"

#include <string.h>

static bool is_unnamed(const char *name) { return text_starts_with(name, UNNAMED_PREFIX); }

// A test that lacks an unnamed input has zeros for it, which is the usual world.
static const struct given_input *next_given(struct seeding *seeding, const char *name) {
  static const struct given_input absent = {0};
  const struct given_input *next = seeding->inputs_made < seeding->given->values.count
                                       ? &seeding->given->values.at[seeding->inputs_made]
                                       : NULL;
  if (is_unnamed(name) && !(next && next->name && strcmp(next->name, name) == 0))
    return &absent;
  seeding->inputs_made += next != NULL;
  return !next && seeding->given->may_be_short ? &absent : next;
}

// Each byte is held to its value too, so that the path's test has it.
static void take_given(struct exec *exec, const struct given_input *input,
                       const struct block *block, struct object *owned) {
  struct state *state = exec->state;
  for (uint64_t i = 0; i < block->most; i++) {
    uint8_t byte = i < input->count ? input->bytes[i] : 0;
    term_t variable = term_input(exec->terms, state->past.input_bytes++);
    if (!assume(exec, term_with(exec->terms, TERM_EQ, variable, byte)))
      return;
    block_write(exec, block, owned, i, value_word(byte));
  }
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
static struct given_input next_of_stream(struct seeding *seeding, const char *name, uint64_t count,
                                         uint8_t *size) {
  struct given_input all = seeding->seed->inputs.values.at[0];
  size_t taken = min_u64(seeding->inputs_made - (seeding->inputs_made > 0), all.count);
  if (strcmp(name, UNNAMED_STDIN_SIZE) == 0) {
    *size = (uint8_t)min_u64(all.count - taken, UNNAMED_STDIN_BYTES);
    return (struct given_input){size, sizeof *size, NULL};
  }
  if (is_unnamed(name) && strcmp(name, UNNAMED_STDIN) != 0)
    return (struct given_input){0};
  seeding->inputs_made = (uint32_t)(1 + taken + count);
  return (struct given_input){all.bytes + taken, all.count - taken, NULL};
}

struct given_input seed_next(struct seeding *seeding, const char *name) {
  const struct given_inputs *inputs = &seeding->seed->inputs;
  for (size_t i = seeding->inputs_made; i < inputs->values.count; i++)
    if (strcmp(inputs->values.at[i].name, name) == 0) {
      seeding->inputs_made = (uint32_t)i + 1;
      return inputs->values.at[i];
    }
  return (struct given_input){0};
}

static void take_seed(struct exec *exec, const char *name, uint64_t count) {
  struct state *state = exec->state;
  struct seeding *seeding = seeding_of(exec, state);
  if (seeding->seed->kind == SEED_RANDOM) {
    struct random random = {seeding->seed->random + ((uint64_t)state->past.input_bytes << 32)};
    for (uint32_t i = 0; i < count; i++)
      path_suggest(exec->solver, &state->path, state->past.input_bytes + i,
                   (uint8_t)random_next(&random));
    return;
  }
  uint8_t size;
  struct given_input value = seeding->seed->kind == SEED_STREAM
                                 ? next_of_stream(seeding, name, count, &size)
                                 : seed_next(seeding, name);
  for (uint32_t i = 0; i < count && i < value.count; i++)
    path_suggest(exec->solver, &state->path, state->past.input_bytes + i, value.bytes[i]);
}

static void take_concretely(struct exec *exec, const struct block *block, const char *name) {
  struct given_input value = seed_next(seeding_of(exec, exec->state), name);
  uint64_t count = min_u64(value.count, block->most);
  input_log(exec, block, name);
  if (!block->most)
    return;
  struct object *owned = own_object(exec, block->object);
  object_write_bytes(&exec->pager, owned, block->offset, value.bytes, count);
  object_fill(&exec->pager, owned, block->offset + count, block->most - count, value_word(0));
}

static bool fill_input(struct exec *exec, const struct block *block, const char *name) {
  struct seeding *seeding = seeding_of(exec, exec->state);
  if (seeding->seed && seeding->seed->kind == SEED_CONCRETE) {
    take_concretely(exec, block, name);
    return false;
  }
  if (block->most && seeding->given) {
    const struct given_input *given = next_given(seeding, name);
    if (seeding->given->may_be_short || check_given(exec, given, block)) {
      input_log(exec, block, name);
      take_given(exec, given, block, own_object(exec, block->object));
    }
    return false;
  }
  if (block->most && seeding->seed)
    take_seed(exec, name, block->most);
  return true;
}

void state_give_inputs(const struct exec *exec, struct state *state,
                       const struct given_inputs *given) {
  seeding_of(exec, state)->given = given;
  state_set(state, STATE_ALONE, given || state_is(state, STATE_ALONE));
}

void state_give_seed(const struct exec *exec, struct state *state, const struct seed *seed) {
  seeding_of(exec, state)->seed = seed;
  state_set(state, STATE_SEEDED, seed);
}

static bool builtin_seeded_value(struct exec *exec) {
  const struct state *state = exec->state;
  term_t term = value_term(exec->terms, exec_argument(exec, 0), 64);
  return give(exec, value_word(state_is(state, STATE_SEEDED)
                                   ? path_evaluate(exec->solver, state->path, term)
                                   : UINT64_MAX));
}

static bool builtin_is_given_next(struct exec *exec) {
  const struct seeding *seeding = seeding_of(exec, exec->state);
  const char *prefix, *name = seeding->given && seeding->inputs_made < seeding->given->values.count
                                  ? seeding->given->values.at[seeding->inputs_made].name
                                  : NULL;
  return block_text(exec, exec_argument(exec, 0), &prefix) &&
         give(exec, value_word(name && text_starts_with(name, prefix)));
}

static bool start(struct exec *exec) {
  (void)exec;
  return true;
}

static const struct builtin builtins[] = {
    BUILTIN(seeded_value),
    BUILTIN(is_given_next),
    {0},
};

const struct feature seeds_feature = {
    .name = "seeds",
    .start = start,
    .part.size = sizeof(struct seeding),
    .on.input_numbered = fill_input,
    .builtins = builtins,
};
