// What compiled code has C code do: the functions that the interpreter's handlers call.
#include "exec/builtins/builtin.h"
#include "exec/interpreter/handlers.h"
#include "exec/interpreter/operate.h"
#include "exec/jit/unit.h"
#include "exec/memory/allocate.h"
#include "exec/memory/concrete.h"

#include <string.h>

void chunk_write(struct pager *pager, const struct window *window, uint64_t address, uint32_t size,
                 struct value chunk) {
  uint64_t states = chunk.tag & UNSET_STATES;
  window_write(pager, window, address, size, value_is_term(chunk) ? value_word(chunk.bits) : chunk);
  if (value_is_term(chunk))
    memcpy(window->states + address % PAGE_BYTES, &states, size);
}

// A chunk may lie across two pages, so its bytes are looked at one by one.
static bool load_chunk(struct exec *exec, struct value pointer, uint32_t size,
                       struct value *chunk) {
  uint64_t bits = 0, states = 0;
  const struct window *window = NULL;
  for (uint32_t i = 0; i < size; i++) {
    uint32_t offset = (pointer.bits + i) % PAGE_BYTES;
    if ((!i || !offset) &&
        !(window = concrete_window(exec, value_pointer(pointer.bits + i, pointer.tag),
                                   min_u64(size - i, PAGE_BYTES - offset), ACCESS_READ)))
      return false;
    bits |= (uint64_t)window->bytes[offset] << 8 * i;
    states |= (uint64_t)window->states[offset] << 8 * i;
  }
  bool is_pointer_wide = size == exec->program->pointer_bytes;
  *chunk = value_pointer(bits, states ? TAG_TERM | states : 0);
  if (!(states & ~UNSET_STATES))
    return true;
  return (states == (BYTE_MIXED * EVERY_BYTE & width_mask(8 * size)) ||
          (is_pointer_wide && states == exec->machine.pointer_states)) &&
         load_concretely(exec, pointer, size, chunk);
}

// Lets compiled code admit the pointer by itself from now on, if it is limited.
static void note_member(struct exec *exec, struct value pointer) {
  struct window *window = pager_window(&exec->pager, pointer.bits);
  if (LIKELY(pointer.tag < ORIGIN_IS_LIMITED))
    return;
  exec->at->has_met_limit = true;
  if (!window_admits(exec, window, window->read_limit, pointer, 1))
    return;
  const struct subobject *part = subobject_of(&exec->subobjects, pointer.tag);
  uint64_t page = window_offset(window, 0);
  window->member = pointer.tag;
  window->member_start = (uint16_t)(max_u64(part->start, page) - page);
  window->member_end = (uint16_t)min_u64(part->start + part->size - page, PAGE_BYTES);
}

// It may have been moved to where the program makes no load, so it must make no term.
static bool load_concrete_value(struct exec *exec, const struct call_site *site,
                                struct value *arguments) {
  const struct window *window = concrete_window(exec, arguments[0], site->size, ACCESS_READ);
  uint32_t offset = arguments[0].bits % PAGE_BYTES;
  uint64_t states = window ? word_from(window->states + offset, site->size)
                           : concrete_states(exec, arguments[0], site->size);
  if (window && !states) {
    arguments[1] = value_word(word_from(window->bytes + offset, site->size));
    return true;
  }
  return !(states &
           EVERY_BYTE * (site->content == CONTENT_PLAIN ? UINT8_MAX : BYTE_TERM | BYTE_UNSET)) &&
         load_concretely(exec, arguments[0], site->size, &arguments[1]);
}

static bool serve_load(struct exec *exec, const struct call_site *site, struct value *arguments) {
  bool is_done = site->content == CONTENT_CHUNK
                     ? load_chunk(exec, arguments[0], site->size, &arguments[1])
                 : site->content == CONTENT_ANY
                     ? load_concretely(exec, arguments[0], site->size, &arguments[1])
                     : load_concrete_value(exec, site, arguments);
  note_member(exec, arguments[0]);
  return is_done;
}

static bool store_unset_chunk(struct exec *exec, struct value pointer, uint32_t count,
                              struct value chunk) {
  for (uint32_t done = 0, size; done < count; done += size, pointer.bits += size) {
    size = (uint32_t)min_u64(count - done, PAGE_BYTES - pointer.bits % PAGE_BYTES);
    const struct window *window = concrete_window(exec, pointer, size, ACCESS_WRITE);
    if (!window)
      return false;
    chunk_write(&exec->pager, window, pointer.bits, size,
                value_pointer(chunk.bits >> 8 * done, TAG_TERM | chunk.tag >> 8 * done));
  }
  return true;
}

static bool serve_store(struct exec *exec, const struct call_site *site, struct value *arguments) {
  bool is_done = site->content == CONTENT_CHUNK && value_is_term(arguments[1])
                     ? store_unset_chunk(exec, arguments[0], site->size, arguments[1])
                     : store_concretely(exec, arguments[0], site->size, arguments[1]);
  note_member(exec, arguments[0]);
  return is_done;
}

static bool allocate_local(struct exec *exec, struct value *size_then_pointer) {
  struct machine *machine = &exec->machine;
  struct zone_table *zone = &exec->state->memory.zones[ZONE_STACK];
  struct value size = *size_then_pointer;
  zone->cursor = (uint32_t)machine->cursor;
  if (size.tag || size.bits > STACK_LIMIT ||
      zone->cursor + address_place(exec->program->pointer_bytes, ZONE_STACK, zone->cursor,
                                   zone->generation, size.bits, exec->at->c)
                         .slots >
          machine->end_of_run ||
      !allocate_plain_local(exec, size, size_then_pointer))
    return false;
  machine->cursor = zone->cursor;
  return true;
}

// These work on a frame's objects, so they get a frame that has nothing else.
static bool serve_stack(struct exec *exec, const struct call_site *site, struct value *arguments) {
  struct frame *own = exec->thread->frame;
  struct frame frame = {.function = site->unit->inlinings.at[site->inlining].function,
                        .objects = arguments[1].tag,
                        .stack_bytes = (uint32_t)arguments[1].bits};
  bool is_done = true;
  exec->thread->frame = &frame;
  if (site->service == SERVICE_ALLOCA)
    is_done = allocate_local(exec, &arguments[0]);
  else if (site->service == SERVICE_SCOPE_END)
    end_scope(exec, value_origin(arguments[0]));
  else if (site->service == SERVICE_RESTORE)
    restore_stack(exec, (uint32_t)arguments[0].bits);
  else
    release_stack(exec, 0);
  exec->thread->frame = own;
  arguments[1] = value_pointer(frame.stack_bytes, frame.objects);
  return is_done;
}

static bool serve_pass(struct exec *exec, const struct call_site *site, struct value *arguments) {
  (void)arguments;
  const struct waypoint *waypoint = &exec->coverage.waypoints[site->instruction];
  if (waypoint->demand != HANDLER_cover || waypoint->handler != site->handler ||
      state_is(exec->state, STATE_SUPPOSING))
    return false;
  coverage_pass(exec, exec->at);
  return true;
}

static bool serve_link(struct exec *exec, const struct call_site *site, struct value *arguments) {
  if (site->callee)
    return entry_arrive(exec, site->callee, arguments);
  const struct function *callee =
      program_function_at(exec->program, arguments[exec->at->width].bits);
  const void *code =
      callee && call_fits(exec->at, callee)
          ? entry_arrive(exec, entry_of(exec, callee, callee->entry, false), arguments)
          : NULL;
  if (code)
    exec->jit->callees[function_key(exec->program, callee)] =
        (struct callee){.shapes = shapes_word(callee->parameters, callee->results),
                        .code = code,
                        .stack_bytes = callee->stack_bytes};
  return code;
}

static bool serve_builtin(struct exec *exec, const struct call_site *site,
                          struct value *arguments) {
  (void)site;
  return exec->builtins.at[exec->at->a]->run_concretely(exec, arguments,
                                                        &arguments[CONCRETE_ARGUMENTS]);
}

static bool serve_operation(struct exec *exec, const struct call_site *site,
                            struct value *arguments) {
  const struct instruction *at = exec->at;
  struct value a = arguments[0], b = arguments[1];
  if (site->service == SERVICE_NARROW &&
      !value_is_term(a)) // it may have been moved before its guard
    arguments[0] = b.bits ? subobject_narrow(exec, a, b.bits, at) : subobject_widen(exec, a);
  if (site->service == SERVICE_TERM)
    arguments[0].bits = word_apply(at->c, at->extra, at->width, a.bits, b.bits, 0);
  return site->service != SERVICE_INDEX || index_is_plain(exec, at, a, b);
}

static bool (*const services[])(struct exec *, const struct call_site *, struct value *) = {
    [SERVICE_LOAD] = serve_load,
    [SERVICE_STORE] = serve_store,
    [SERVICE_BUILTIN] = serve_builtin,
    [SERVICE_INDEX... SERVICE_TERM] = serve_operation,
    [SERVICE_ALLOCA... SERVICE_RELEASE] = serve_stack,
    [SERVICE_PASS] = serve_pass,
    [SERVICE_LINK] = serve_link,
};

bool serve(struct exec *exec, char *top) {
  const struct call_site *site = site_at(exec->jit, top);
  exec->machine.top = top;
  exec->at = &exec->program->code.at[site->instruction];
  bool is_done =
      site->service > SERVICE_LEAVE && services[site->service](exec, site, exec->machine.arguments);
  if (UNLIKELY(!is_done)) {
    leave_compiled_code(exec);
    jit_note_failure(exec, site_at(exec->jit, top));
  }
  exec->machine.top = NULL;
  return is_done;
}
