// Makes executors and their first states.
#include "exec/exec.h"

#include "exec/copy.h"
#include "exec/jit/jit.h"
#include "exec/tracing/profiler.h"
#include "exec/tracing/waypoints.h"

#include <string.h>

static void announce(struct exec *exec, const struct function *function) {
  jit_add_function(exec, function);
  TELL(exec, function_added, function);
}

static void add_function(void *context, const struct function *function) {
  struct exec *exec = context;
  coverage_add_function(exec, function);
  announce(exec, function);
  if (exec->state)
    memory_add_globals(&exec->pager, &exec->state->memory, exec->program);
}

struct exec *exec_new(struct program *program, struct solver *solver, struct pool *pool,
                      struct counters *counters, const struct exec_options *options,
                      const struct exec_hooks *hooks) {
  static const struct feature *const no_features[] = {NULL};
  struct edges edges = options->counts_edges ? edges_find(program) : (struct edges){0};
  struct exec *exec = xcalloc(1, sizeof *exec + edges.branches.count + EDGE_GRAIN);
  exec->edges = edges;
  exec->program = program;
  exec->terms = program->terms;
  exec->solver = solver;
  exec->pool = pool;
  exec->counters = counters;
  exec->options = *options;
  exec->hooks = *hooks;
  exec->most_bytes = UINT64_MAX;
  exec->pointer_width = 8 * program->pointer_bytes;
  pager_init(&exec->pager, pool, exec->terms, program->pointer_bytes);
  VECTOR_PUSH(exec->fork_tree, (struct fork_tree_node){0});
  call_paths_start(exec);
  exec->features.rows = options->features ? options->features : no_features;
  coverage_start(exec);
  profile_start(exec);
  exec->analysis.program = program;
  jit_start(exec);
  features_start(exec);
  for (size_t i = 0; i < program->lowered.count; i++)
    announce(exec, &program->functions.at[program->lowered.at[i]]);
  program_add_listener(program, (struct program_listener){exec, add_function});
  return exec;
}

void exec_free(struct exec *exec) {
  program_remove_listener(exec->program, exec);
  exec_shrink(exec);
  if (exec->lineages.at_first_input)
    exec_release(exec, exec->lineages.at_first_input);
  features_free(exec);
  jit_free(exec);
  edges_free(&exec->edges);
  lineages_free(&exec->lineages);
  analysis_free(&exec->analysis);
  pager_free(&exec->pager);
  coverage_free(&exec->coverage);
  profile_free(&exec->profile);
  call_paths_free(&exec->call_paths);
  subobjects_free(&exec->subobjects);
  host_files_free(&exec->host_files);
  VECTOR_EACH (array, exec->instruction_arrays)
    unreserve(array->items, array->bytes);
  VECTOR_FREE(exec->instruction_arrays);
  VECTOR_FREE(exec->fork_tree);
  VECTOR_FREE(exec->builtins);
  VECTOR_FREE(exec->entries);
  map_free(&exec->warned);
  map_free(&exec->capped_sizes);
  free(exec);
}

void *exec_instruction_array(struct exec *exec, size_t item_size) {
  size_t bytes = program_code_limit(exec->program) * item_size;
  VECTOR_PUSH(exec->instruction_arrays, (struct instruction_array){xreserve(bytes), bytes});
  return VECTOR_LAST(exec->instruction_arrays).items;
}

void exec_shrink(struct exec *exec) {
  FEATURES_EACH (feature, exec)
    if (feature->shrink)
      feature->shrink(exec);
}

void exec_mark_own(struct exec *exec, struct map *seen) {
  FEATURES_EACH (feature, exec)
    if (feature->mark)
      feature->mark(exec, seen);
  subobjects_mark(exec->terms, &exec->subobjects);
  term_notes_free(&exec->lineages.saved);
  term_notes_free(&exec->lineages.digests);
  if (exec->lineages.at_first_input)
    exec_mark(exec, seen, exec->lineages.at_first_input);
}

const struct state *exec_at_first_input(const struct exec *exec) {
  return exec->lineages.at_first_input;
}

void exec_note_waiting(struct exec *exec, size_t states) { exec->waiting = states; }

fork_tree *exec_fork_tree(struct exec *exec) { return &exec->fork_tree; }

static struct object *new_static(struct exec *exec, struct state *state, uint64_t size) {
  struct object *object = memory_allocate(&exec->pager, &state->memory, ZONE_STATIC, 0, size, 16);
  object->zeroed = true;
  return object;
}

// An array of pointers to copies of the strings, and then a null pointer.
static struct value new_strings(struct exec *exec, struct state *state,
                                const string_vector *strings) {
  uint32_t step = exec->program->pointer_bytes;
  struct object *array = new_static(exec, state, (strings->count + 1) * step);
  for (size_t i = 0; i < strings->count; i++) {
    size_t length = strlen(strings->at[i]);
    struct object *text = new_static(exec, state, length + 1);
    object_write_bytes(&exec->pager, text, 0, (const uint8_t *)strings->at[i], length);
    object_write(&exec->pager, array, i * step, step, value_pointer(text->address, text->origin));
  }
  return value_pointer(array->address, array->origin);
}

struct state *exec_start(struct exec *exec, const string_vector *arguments) {
  const struct function *start = &exec->program->functions.at[exec->program->start];
  program_lower(exec->program, start);
  struct state *state = state_new(exec);
  struct frame *frame = frame_enter(exec->pool, state_thread(state), NULL, start);
  frame->call_path = 1;
  frame->registers[0] = value_word(arguments->count);
  frame->registers[1] = new_strings(exec, state, arguments);
  frame->registers[2] = new_strings(exec, state, &exec->options.environment);
  state_thread(state)->next = exec->program->code.at + start->entry;
  state->site = start->entry;
  TELL(exec, program_starts, state);
  return state;
}
