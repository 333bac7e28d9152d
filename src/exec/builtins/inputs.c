#include "exec/builtins/inputs.h"

#include "base/system/file.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/memory/block.h"
#include "exec/memory/transfer.h"

#include <inttypes.h>
#include <string.h>

static const char *layout_of(const struct exec *exec, const struct block *block) {
  const struct object *object = block->object;
  bool whole = object && origin_zone(object->origin) != ZONE_HEAP && block->least == object->size;
  const char *layout = whole ? exec->program->sites.at[origin_site(object->origin)].layout : "";
  if (!whole || !file_has_suffix(layout, "x0"))
    return layout;
  // An array of variable length, as in "@0:i4x0".
  char *counted = xformat("%.*s%" PRIu64, (int)strlen(layout) - 1, layout,
                          object->size / strtoul(layout + strlen("@0:i"), NULL, 10));
  layout = names_intern(&exec->program->names, counted);
  free(counted);
  return layout;
}

void input_begin(struct exec *exec) {
  exec->state->past.input_bytes = lineage_take(exec, STEP_INPUT, exec->state->past.input_bytes);
}

void input_log(struct exec *exec, const struct block *block, const char *name) {
  state_log(exec->pool, exec->state,
            (struct log_entry){.kind = LOGGED_INPUT,
                               .text = name,
                               .layout = layout_of(exec, block),
                               .number = exec->state->past.input_bytes,
                               .count = (uint32_t)block->most,
                               .term = block->length});
}

bool input_make(struct exec *exec, struct block block, const char *name) {
  struct state *state = exec->state;
  name = *name ? name : "unnamed";
  if (!ALL_AGREE(exec, input_asked, &block, name))
    return !state->ending;
  portable_note_first_input(exec);
  input_begin(exec);
  if (block.most > MAX_INPUT_BYTES - state->past.input_bytes)
    return lose(exec, LOSS_UNSUPPORTED, "more than 4 MB of symbolic input on one path");
  if (!ALL_AGREE(exec, input_numbered, &block, name))
    return !state->ending;
  input_log(exec, &block, name);
  struct object *owned = block.object ? own_object(exec, block.object) : NULL;
  for (uint64_t i = 0; i < block.most; i++)
    block_write(exec, &block, owned, i,
                (struct value){.term = term_input(exec->terms, state->past.input_bytes++),
                               .tag = TAG_TERM});
  return true;
}

bool builtin_make_symbolic(struct exec *exec) {
  struct block block;
  const char *name;
  return block_check(exec, exec_argument(exec, 0), exec_argument(exec, 1), ACCESS_WRITE, &block) &&
         block_text(exec, exec_argument(exec, 2), &name) && input_make(exec, block, name);
}

static bool builtin_map_input(struct exec *exec) {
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
  return input_make(exec, block, name) && give(exec, start);
}

const struct builtin input_builtins[] = {
    BUILTIN(make_symbolic),
    BUILTIN(map_input),
    {0},
};
