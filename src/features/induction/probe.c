#include "features/induction/probe.h"

#include "driver/promises.h"
#include "features/driver/promise.h"

#include <string.h>

static bool is_in_scope(const struct program *program, const struct variable *variable,
                        uint32_t instruction) {
  const struct function *function = &program->functions.at[variable->function];
  const struct location *at = &program->locations.at[program->code_locations.at[instruction]];
  uint64_t position = source_position(at->line, at->column);
  return instruction >= function->entry && instruction < function->end &&
         variable->first <= position && position <= variable->last;
}

bool variable_is_visible(const struct program *program, const struct variable *variable,
                         uint32_t instruction) {
  if (!is_in_scope(program, variable, instruction))
    return false;
  VECTOR_EACH (other, program->variables)
    if (other->name == variable->name && other->first > variable->first &&
        is_in_scope(program, other, instruction))
      return false;
  return true;
}

// Adds a probe like `model` for each scalar of a layout. Arrays are left out.
static void add_fields(probe_vector *probes, struct program *program, const char *layout,
                       struct probe model) {
  for (const char *at; (at = strchr(layout, '@'));) {
    int length = (int)(at - layout);
    char *end;
    struct probe probe = model;
    *(model.pointer ? &probe.target_offset : &probe.offset) = strtoull(at + 1, &end, 10);
    probe.kind = end[1];
    probe.size = (uint32_t)strtoul(end + 2, &end, 10);
    if (*end != 'x' && probe.size <= sizeof(uint64_t) && (!model.pointer || *layout == '.')) {
      probe.name = names_adopt(
          &program->names, model.pointer ? xformat("%s->%.*s", model.name, length - 1, layout + 1)
                                         : xformat("%s%.*s", model.name, length, layout));
      VECTOR_PUSH(*probes, probe);
    }
    layout = end + strcspn(end, " ");
    layout += *layout == ' ';
  }
}

void probes_add_locals(probe_vector *probes, struct program *program, uint32_t instruction) {
  VECTOR_EACH (variable, program->variables) {
    if (!variable_is_visible(program, variable, instruction))
      continue;
    struct probe model = {.name = variable->name,
                          .place = variable->is_object ? PROBE_OBJECT : PROBE_REGISTER,
                          .base = variable->index};
    add_fields(probes, program, variable->layout, model);
    model.pointer = variable->name;
    add_fields(probes, program, variable->target_layout, model);
  }
}

void probes_add_statics(probe_vector *probes, struct program *program) {
  VECTOR_EACH (global, program->globals) {
    const struct site *site = &program->sites.at[origin_site(global->origin)];
    if (site->is_users && !global->is_unreachable && !global->read_only && *site->name)
      add_fields(probes, program, site->layout,
                 (struct probe){.name = site->name, .place = PROBE_STATIC, .base = global->origin});
  }
}

// The living object in which `size` bytes lie at `*offset` from the pointer, or NULL. The offset
// becomes one from the object's start.
static const struct object *locate(const struct state *state, struct value pointer,
                                   uint64_t *offset, uint32_t size) {
  const struct object *object = !value_is_term(pointer) && origin_names_object(pointer.tag)
                                    ? memory_find(&state->memory, pointer.tag)
                                    : NULL;
  if (!object || object->dead)
    return NULL;
  *offset += pointer.bits - object->address;
  return *offset <= object->least_size && size <= object->least_size - *offset ? object : NULL;
}

static struct value read_through(struct exec *exec, const struct state *state, struct value pointer,
                                 uint64_t offset, uint32_t size) {
  const struct object *object = locate(state, pointer, &offset, size);
  return object ? object_read(&exec->pager, object, offset, size)
                : value_unset(exec->terms, 8 * size);
}

// A promise that is only known not to be null has the value that it will keep if nothing uses it.
static struct value redeemed(struct exec *exec, const struct state *state, struct value value) {
  const struct object *record = promise_record(&state->memory, value);
  uint32_t size = exec->program->pointer_bytes;
  return record && object_read(&exec->pager, record, size, size).bits != PROMISE_OPEN
             ? object_read(&exec->pager, record, 0, size)
             : value;
}

static struct reading reading_of(struct exec *exec, struct value value, uint32_t size) {
  if (value_is_term(value) && (value.shadow || term_width(exec->terms, value.term) != 8 * size))
    return (struct reading){READING_UNKNOWN, TERM_NONE};
  return (struct reading){READING_KNOWN, value_term(exec->terms, value, 8 * size)};
}

static struct reading read_old(struct exec *exec, const struct probe *probe, struct value pointer,
                               const struct made_input *input) {
  while (input && input->origin != pointer.tag)
    input = input->earlier;
  if (!input || probe->target_offset + probe->size > input->size)
    return (struct reading){READING_UNKNOWN, TERM_NONE};
  uint32_t first = input->first + (uint32_t)probe->target_offset;
  term_t term = term_input(exec->terms, first);
  for (uint32_t i = 1; i < probe->size; i++)
    term = term_concat(exec->terms, term_input(exec->terms, first + i), term);
  return (struct reading){READING_KNOWN, term};
}

static struct value read_base(struct exec *exec, const struct probe *probe,
                              const struct state *state, const struct frame *frame) {
  uint32_t size = probe->pointer ? exec->program->pointer_bytes : probe->size;
  if (probe->place == PROBE_REGISTER)
    return frame->registers[probe->base];
  struct value address =
      probe->place == PROBE_OBJECT
          ? frame->registers[probe->base]
          : value_pointer(memory_find(&state->memory, probe->base)->address, probe->base);
  return read_through(exec, state, address, probe->offset, size);
}

struct reading probe_read(struct exec *exec, const struct probe *probe, const struct state *state,
                          const struct frame *frame, const struct made_input *inputs) {
  struct value value = redeemed(exec, state, read_base(exec, probe, state, frame));
  if (!probe->pointer)
    return reading_of(exec, value, probe->size);
  if (!value_is_term(value) && !value.bits)
    return (struct reading){READING_ABSENT, TERM_NONE};
  if (probe->is_old)
    return read_old(exec, probe, value, inputs);
  const struct object *target = locate(state, value, &(uint64_t){0}, 0);
  if (target && object_is_promise(target))
    return (struct reading){READING_UNKNOWN, TERM_NONE};
  value = read_through(exec, state, value, probe->target_offset, probe->size);
  return reading_of(exec, redeemed(exec, state, value), probe->size);
}

uint32_t frame_depth_of(const struct frame *frame) {
  uint32_t depth = 0;
  for (; frame; frame = frame->caller)
    depth++;
  return depth;
}

const struct frame *frame_at_depth(const struct state *state, uint32_t depth) {
  const struct frame *frame = state_thread(state)->frame;
  for (uint32_t above = frame_depth_of(frame) - depth; above--;)
    frame = frame->caller;
  return frame;
}
