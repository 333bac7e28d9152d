// The frames on the host's stack: turning them into the interpreter's, and asking who is calling.
#include "exec/jit/unit.h"
#include "exec/memory/concrete.h"

#include <assert.h>
#include <string.h>

// A unit's frame lies just above the return address of the call that it is making.
static char *frame_above(char *top) { return top + sizeof(void *); }

static char *next_top(const struct jit *jit, char *top) {
  return frame_above(top) + site_at(jit, top)->unit->frame_bytes;
}

struct leaving {
  struct exec *exec;
  const struct unit *unit;
  const char *frame;
  struct frame *frames[DEEPEST_INLINING + 1];
};

static uint64_t work_out(const struct leaving *leaving, const struct recovery *recovery);

static inline uint64_t recover(const struct leaving *leaving, ref which) {
  const struct recovery *recovery = &leaving->unit->recoveries[which];
  if (recovery->source > FROM_SLOT)
    return work_out(leaving, recovery);
  // This has no branch, since the sources follow no pattern.
  uintptr_t base = recovery->source == FROM_SLOT ? (uintptr_t)leaving->frame
                                                 : (uintptr_t)leaving->exec->machine.saved;
  uintptr_t place =
      recovery->source == FROM_NUMBER ? (uintptr_t)&recovery->number : base + recovery->number;
  return word_from((const uint8_t *)place, sizeof(uint64_t));
}

static uint64_t work_out(const struct leaving *leaving, const struct recovery *recovery) {
  uint64_t inner = recover(leaving, recovery->operand);
  if (recovery->source == FROM_SUM)
    return inner + recovery->number;
  const struct local *local = &leaving->unit->locals.at[recovery->number];
  uint32_t generation = leaving->exec->state->memory.zones[ZONE_STACK].generation;
  return recovery->source == FROM_ORIGIN
             ? origin_make(ZONE_STACK, (uint32_t)inner, generation, local->alloca->b)
             : address_place(leaving->exec->program->pointer_bytes, ZONE_STACK, (uint32_t)inner,
                             generation, local->size, local->alloca->c)
                   .address;
}

static struct value recover_value(const struct leaving *leaving, struct pair pair) {
  return (struct value){.bits = recover(leaving, pair.bits), .tag = recover(leaving, pair.tag)};
}

static void recover_registers(const struct leaving *leaving, const struct frame_state *state,
                              struct value *registers) {
  const struct kept *kept = leaving->unit->kept.at;
  for (uint32_t i = state->first_at_home; i < state->first_at_home + state->at_home; i++)
    memcpy(&registers[kept[i].index],
           leaving->frame + leaving->unit->recoveries[kept[i].value.bits].number,
           sizeof *registers);
  for (uint32_t i = state->first; i < state->first + state->count; i++)
    registers[kept[i].index] = recover_value(leaving, kept[i].value);
}

// A frame that was entered at a loop keeps what the code has not written.
static void recover_written(const struct leaving *leaving, const struct frame_state *state,
                            struct frame *frame) {
  struct jit *jit = leaving->exec->jit;
  VECTOR_RESERVE(jit->registers, state->function->registers);
  VECTOR_EACH (index, leaving->unit->written)
    jit->registers.at[*index] = value_word(0);
  recover_registers(leaving, state, jit->registers.at);
  VECTOR_EACH (index, leaving->unit->written)
    if (jit->registers.at[*index].tag != TAG_UNCHANGED)
      frame->registers[*index] = jit->registers.at[*index];
}

// Returns its depth. `call` is the one that made the unit's frame; NULL if that is the thread's.
static uint32_t make_frames(struct leaving *leaving, uint32_t number, struct instruction *call) {
  struct exec *exec = leaving->exec;
  const struct frame_state *state = &leaving->unit->frame_states.at[number];
  uint32_t depth = state->caller ? make_frames(leaving, state->caller, call) + 1 : 0;
  if (state->caller)
    call = &exec->program->code.at[leaving->unit->frame_states.at[state->caller].instruction];
  struct frame *frame = leaving->frames[depth] =
      call ? frame_enter(exec->pool, exec->thread, call, state->function) : exec->thread->frame;
  if (!call && !leaving->unit->entry->is_loop)
    memset(frame->registers, 0, state->function->registers * sizeof *frame->registers);
  if (!call && leaving->unit->entry->is_loop)
    recover_written(leaving, state, frame);
  else
    recover_registers(leaving, state, frame->registers);
  frame->stack_bytes = (uint32_t)recover(leaving, state->stack_bytes);
  frame->objects = recover(leaving, state->objects);
  return depth;
}

// A frame's chain has its newest object first, and the cursor has not gone round since this one.
static void join_chain(struct exec *exec, struct frame *frame, struct object *object) {
  struct memory *memory = &exec->state->memory;
  uint64_t *link = &frame->objects, mask = width_mask(IDENTITY_BITS);
  while (*link && (*link & mask) >> SLOT_BITS == (object->origin & mask) >> SLOT_BITS &&
         origin_slot(*link) > origin_slot(object->origin))
    link = &memory_own(exec->pool, memory, *link)->previous;
  object->previous = *link;
  *link = object->origin;
}

static const struct window *make_object(const struct leaving *leaving, const struct local *local) {
  struct exec *exec = leaving->exec;
  struct object *object =
      memory_revive(exec->pool, &exec->state->memory,
                    (struct object){.is_scoped = local->alloca->flags & FLAG_SCOPED,
                                    .slots = 1,
                                    .origin = recover(leaving, local->origin),
                                    .address = recover(leaving, local->address),
                                    .least_size = local->size,
                                    .size = local->size});
  assert(object);
  join_chain(exec, leaving->frames[local->depth], object);
  return object_open_page(&exec->pager, object, 0);
}

static void make_locals(const struct leaving *leaving, const struct frame_state *state) {
  const struct window *window = NULL;
  for (uint32_t i = 0; i < state->cell_count; i++) {
    const struct kept *cell = &leaving->unit->kept.at[state->first_cell + i];
    if (!i || !cell->offset)
      window = make_object(leaving, &leaving->unit->locals.at[cell->index]);
    chunk_write(&leaving->exec->pager, window, window->address + cell->offset, cell->size,
                recover_value(leaving, cell->value));
  }
}

void leave_compiled_code(struct exec *exec) {
  struct jit *jit = exec->jit;
  struct machine *machine = &exec->machine;
  jit->frames.count = 0;
  for (char *top = machine->top; top != machine->bottom; top = next_top(jit, top))
    VECTOR_PUSH(jit->frames, top);
  for (struct instruction *call = NULL; jit->frames.count; call = exec->thread->next) {
    char *top = VECTOR_POP(jit->frames);
    const struct call_site *site = site_at(jit, top);
    const struct frame_state *state = &site->unit->frame_states.at[site->frame_state];
    struct leaving leaving = {.exec = exec, .unit = site->unit, .frame = frame_above(top)};
    make_frames(&leaving, site->frame_state, call);
    make_locals(&leaving, state);
    exec->thread->next = &exec->program->code.at[state->instruction];
    if (state->cursor)
      machine->cursor = recover(&leaving, state->cursor);
    jit->pending = state->pending;
    jit->has_passed = state->has_passed;
  }
}

uint32_t compiled_user_location(const struct exec *exec) {
  uint32_t location = 0;
  for (char *top = exec->machine.top; !location && top != exec->machine.bottom;
       top = next_top(exec->jit, top))
    location = site_at(exec->jit, top)->user_location;
  return location;
}

static uint32_t inlined_path(struct exec *exec, const struct unit *unit, uint32_t inlining,
                             uint32_t path) {
  const struct inlining *own = &unit->inlinings.at[inlining];
  return inlining ? child_path(exec, inlined_path(exec, unit, own->caller, path), own->call) : path;
}

uint32_t compiled_call_path(struct exec *exec) {
  struct jit *jit = exec->jit;
  uint32_t path = 0;
  jit->frames.count = 0;
  for (char *top = exec->machine.top; !path && top != exec->machine.bottom;
       top = next_top(jit, top)) {
    VECTOR_PUSH(jit->frames, top);
    memcpy(&path, frame_above(top), sizeof path);
  }
  path = path ? path : frame_call_path(exec, exec->thread->frame);
  while (jit->frames.count) {
    char *top = VECTOR_POP(jit->frames);
    struct call_site *site = site_at(jit, top);
    memcpy(frame_above(top), &path, sizeof path);
    if (site->from_path != path) {
      site->from_path = path;
      site->to_path = inlined_path(exec, site->unit, site->inlining, path);
      if (site->service == SERVICE_CALL)
        site->to_path = child_path(exec, site->to_path, site->instruction);
    }
    path = site->to_path;
  }
  return path;
}
