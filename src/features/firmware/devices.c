// Device registers. Each read of one is a new input, and a write has no effect that the program can
// count on. Such an access is sent to a buffer, which for a read is first filled with the input.
#include "base/text.h"
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/builtins/inputs.h"
#include "exec/checks/fault.h"
#include "exec/memory/block.h"
#include "exec/memory/transfer.h"
#include "features/concolic/seeds.h"
#include "features/firmware/interrupts.h"
#include "features/firmware/revisits.h"

#include <inttypes.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 16, WIDEST_INDEX = 1 << 24 };

struct devices {
  uint64_t buffer;    // its origin, which is the same on every path
  uint64_t last_step; // at which the program last used a device, or slept
  uint64_t written;   // the address of the running store, or 0 if that is not known
};

static struct devices *devices_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_devices);
}

static const struct object *buffer_of(const struct exec *exec) {
  return memory_find(&exec->state->memory, devices_of(exec)->buffer);
}

static void add_buffer(struct exec *exec, struct state *state) {
  struct object *buffer =
      memory_allocate(&exec->pager, &state->memory, ZONE_STATIC, 0, BUFFER_BYTES, PAGE_BYTES);
  buffer->zeroed = buffer->is_no_root = true;
  object_set_mark(buffer, FEATURE_devices, true);
  devices_of(exec)->buffer = buffer->origin;
}

static bool is_load_or_store(const struct instruction *at) {
  return at->op == OP_LOAD || at->op == OP_STORE;
}

static bool is_named_device(struct exec *exec, term_t address, term_t size) {
  term_t is_inside = TERM_FALSE;
  VECTOR_EACH (device, exec->program->firmware.devices) {
    term_t offset = term_with(exec->terms, TERM_SUB, address, device->address);
    term_t leaves = access_leaves(exec, offset, size, exec_size(exec, device->size));
    is_inside = term_or(exec->terms, is_inside, term_not(exec->terms, leaves));
  }
  return decide(exec, is_inside);
}

// The choice among constants that the address is, or is a sum with; or TERM_NONE.
static term_t choice_in(const struct terms *terms, term_t address) {
  const struct term_node *node = term_node(terms, address);
  if (node->op == TERM_ITE || node->op == TERM_TABLE)
    return address;
  for (uint32_t i = 0; node->op == TERM_ADD && i < node_child_count(node); i++)
    if (term_node(terms, node_children(node)[i])->op == TERM_ITE ||
        term_node(terms, node_children(node)[i])->op == TERM_TABLE)
      return node_children(node)[i];
  return TERM_NONE;
}

// An index may choose among the registers near a constant address.
static bool is_constant_address(struct exec *exec, struct value pointer) {
  if (value_origin(pointer) || !exec->program->firmware.is_bare_metal)
    return false;
  struct bounds bounds = value_is_term(pointer)
                             ? solver_bounds(exec->solver, exec->state->path, pointer.term)
                             : (struct bounds){.low = pointer.bits, .high = pointer.bits};
  return bounds.low && bounds.high - bounds.low < WIDEST_INDEX;
}

static bool has_given_all(const struct exec *exec) {
  const struct seeding *seeding = seeding_of(exec, exec->state);
  if (!seeding->given)
    return false;
  for (size_t i = seeding->inputs_made; i < seeding->given->values.count; i++) {
    const char *name = seeding->given->values.at[i].name;
    if (!name || strcmp(name, SCHEDULE_INPUT) != 0)
      return false;
  }
  return true;
}

// A loop that keeps a register's last value in memory has forgotten it once it reads the next.
static void forget_last_value(struct exec *exec) {
  const struct instruction *next = exec->at + 1;
  operand value = exec->at->result;
  for (; next->op >= OP_TRUNCATE && next->op <= OP_SIGN_EXTEND && next->a == value; next++)
    value = next->result;
  if (next->op != OP_STORE || next->b != value || next->a == value)
    return;
  struct value pointer = *exec_operand(exec, next->a);
  pointer.bits += (uint64_t)(int32_t)next->c;
  const struct object *object =
      !value_is_term(pointer) && origin_names_object(pointer.tag)
          ? access_surely_right(exec, pointer, next->width / 8, ACCESS_WRITE)
          : NULL;
  if (object && !object->pointers)
    object_fill(&exec->pager, own_object(exec, object), pointer.bits - object->address,
                next->width / 8, value_word(0));
}

// Fills the start of the buffer. A test ends where its inputs do.
static bool read_input(struct exec *exec, const char *what, uint64_t size) {
  static const char *const layouts[] = {[1] = "@0:u1", [2] = "@0:u2", [4] = "@0:u4", [8] = "@0:u8"};
  if (has_given_all(exec))
    return end_waiting(exec);
  const char *function = exec->program->locations.at[user_location(exec)].function;
  const char *name =
      names_adopt(&exec->program->names,
                  function && *function ? xformat("%s in %s", what, function) : xstrdup(what));
  if (!input_make(exec, (struct block){.object = buffer_of(exec), .least = size, .most = size},
                  name))
    return false;
  struct log_entry *entry = exec->state->past.log;
  if (entry && entry->text == name && size < COUNT_OF(layouts) && layouts[size])
    entry->layout = layouts[size];
  return true;
}

static bool read_device(struct exec *exec, struct value pointer, uint64_t size) {
  char what[32] = "an indexed register";
  if (!value_is_term(pointer)) {
    snprintf(what, sizeof what, "0x%08" PRIx64, pointer.bits);
    if (exec->at->op == OP_LOAD) {
      forget_last_value(exec);
      if (has_been_here(exec, WAITING_FOR_DEVICE))
        return end_waiting(exec);
    }
  }
  return read_input(exec, what, size);
}

static bool redirect(struct exec *exec, struct value *pointer, struct value *size,
                     enum access_kind kind) {
  if (origin_names_object(value_origin(*pointer)) || value_origin(*pointer) == ORIGIN_MIXED ||
      (value_is_term(*pointer) && pointer->shadow) || (!size->tag && !size->bits))
    return true;
  if (value_is_term(*pointer) && exec->program->firmware.is_bare_metal &&
      choice_in(exec->terms, pointer->term) && !is_constant_address(exec, *pointer))
    *pointer = value_word(split(exec, pointer->term)); // among devices that lie far apart, or null
  const struct object *object =
      value_is_term(*pointer)
          ? NULL
          : memory_locate(&exec->state->memory, exec->program->pointer_bytes, pointer->bits);
  if (object && object->fixed)
    return true;
  if (!is_named_device(exec, value_term(exec->terms, *pointer, exec->pointer_width),
                       value_term(exec->terms, *size, exec->pointer_width))) {
    if (!is_constant_address(exec, *pointer))
      return true;
    if (!is_load_or_store(exec->at) || !(exec->at->flags & FLAG_VOLATILE))
      return value_is_term(*pointer) || pointer->bits < NULL_PAGE_END ||
             lose(exec, LOSS_UNSUPPORTED,
                  "an access at a constant address that is not volatile; name a device there with "
                  "--mmio, or memory with klee_define_fixed_object");
  }
  if (value_is_term(*size))
    *size = value_word(split(exec, size->term));
  if (size->bits > BUFFER_BYTES)
    return lose(exec, LOSS_UNSUPPORTED, "an access to over 64 KB of a device at once");
  stand_apart(exec);
  devices_of(exec)->last_step = exec->steps;
  devices_of(exec)->written = value_is_term(*pointer) ? 0 : pointer->bits;
  if (kind == ACCESS_READ && size->bits && !read_device(exec, *pointer, size->bits))
    return false;
  *pointer = value_pointer(buffer_of(exec)->address, buffer_of(exec)->origin);
  return true;
}

static void note_store(struct exec *exec, struct access *access, uint32_t count,
                       struct value value) {
  if (access->object->origin == devices_of(exec)->buffer && count <= sizeof(uint32_t))
    masks_note_store(exec, devices_of(exec)->written, count, value);
}

// An empty loop is how firmware stops.
static bool is_empty_loop(const struct exec *exec, const struct instruction *at) {
  enum { MOST_JUMPS = 4 };
  for (unsigned jumps = 0; jumps < MOST_JUMPS; jumps++, at = exec->program->code.at + at->c)
    if (at->op != OP_JUMP)
      return false;
  return true;
}

static bool end_if_busy(struct exec *exec, const struct instruction *loop, uint64_t first_step) {
  bool is_meant = devices_of(exec)->last_step > first_step ||
                  (exec->program->firmware.is_bare_metal && is_empty_loop(exec, loop));
  return !is_meant || end_waiting(exec);
}

// The processor may wake for no reason, and a handler that could come now has been tried already.
static bool builtin_sleep(struct exec *exec) {
  devices_of(exec)->last_step = exec->steps;
  return !has_been_here(exec, WAITING_FOR_DEVICE) || end_waiting(exec);
}

// Of the processor's own, such as a counter or the cause of a trap.
static bool builtin_read_register(struct exec *exec) {
  uint32_t size = *program_widths(exec->program, exec->at->extra) / 8;
  if (!devices_of(exec)->buffer)
    return lose(exec, LOSS_UNSUPPORTED, "reading a system register");
  devices_of(exec)->last_step = exec->steps;
  if (has_been_here(exec, WAITING_FOR_DEVICE))
    return end_waiting(exec);
  return read_input(exec, "a system register", size) &&
         give(exec, object_read(&exec->pager, buffer_of(exec), 0, size));
}

static bool start(struct exec *exec) { return firmware_needs_engine(&exec->program->firmware); }

static const struct builtin builtins[] = {
    BUILTIN(sleep),
    BUILTIN(read_register),
    {0},
};

const struct feature devices_feature = {
    .name = "devices",
    .size = sizeof(struct devices),
    .start = start,
    .on = {.program_starts = add_buffer,
           .redirects = redirect,
           .stores = note_store,
           .repeats = end_if_busy},
    .builtins = builtins,
};
