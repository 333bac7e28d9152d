// Joins native libraries to the executor.
#include "exec/checks/leaks.h"
#include "features/native/talk.h"
#include "features/summaries/summary.h"

static void note_loading(struct exec *exec, struct state *state) {
  native_note_effects(exec, state, feature_options(exec)->native->load_effects & NATIVE_PRINTED);
}

static bool take_call(struct exec *exec, const struct function *callee) {
  if (!callee->signature)
    return true;
  if (summarizer_of(exec)->recording) // its arguments are placeholders
    return exec_end(exec, ENDING_DROPPED);
  native_call(exec, callee);
  return false;
}

static void add_if_escaped(void *context, void *leaf, uint64_t slot) {
  (void)slot;
  const struct leak_roots *roots = context;
  const struct object *block = leaf;
  if (object_has_mark(block, FEATURE_native))
    roots->add_pointer(roots->scan, value_pointer(block->address, block->origin));
}

static void list_roots(struct exec *exec, const struct leak_roots *roots) {
  if (native_of(exec, exec->state)->has_called)
    tree_visit(&exec->state->memory.zones[ZONE_HEAP].objects,
               &(struct tree_visitor){add_if_escaped, (void *)roots, NULL});
}

static void copy_part(struct exec *exec, struct state *copy, struct state *original,
                      enum copy_kind kind) {
  (void)original, (void)kind;
  tree_retain(native_of(exec, copy)->history);
}

static void release_part(struct exec *exec, struct state *state) {
  native_history_release(exec->pool, native_of(exec, state)->history);
}

// The libraries have state of their own, and may look at the world.
static bool neither_has_called(struct exec *exec, const struct state *a, const struct state *b) {
  return !native_of(exec, a)->has_called && !native_of(exec, b)->has_called;
}

// Without its count of tries, a rebuilt path would vary a call all over again.
static void save_part(struct exec *exec, const struct state *state, byte_vector *out) {
  const struct native_state *native = native_of(exec, state);
  if (native->retries)
    wire_put(out, (uint64_t)native->retries << 1 | native->is_retrying);
}

static void load_part(struct exec *exec, struct state *state, struct wire *wire) {
  struct native_state *native = native_of(exec, state);
  uint64_t saved = wire_left(wire) ? wire_get_below(wire, UINT32_MAX) : 0;
  native->retries = (uint32_t)saved >> 1;
  native->is_rebuilt = native->is_retrying = saved & 1;
}

static bool start(struct exec *exec) { return feature_options(exec)->native; }

const struct feature native_feature = {
    .name = "native",
    .size = sizeof(struct map),
    .start = start,
    .free = native_mirrors_free,
    .part = {sizeof(struct native_state), copy_part, release_part, .agree = neither_has_called,
             .save = save_part, .load = load_part},
    .on = {.program_starts = note_loading,
           .undefined_call = take_call,
           .resolves = native_resolve,
           .lists_roots = list_roots},
};
