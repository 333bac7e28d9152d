// The bounds of variables. Compiled code may well form an address in one variable to reach another,
// so they hold only where the source must have meant them: in calls of libc on buffers.
#include "frontends/x86/flow/routine.h"

#include <string.h>

// These go only forwards from a pointer, and keep none.
bool works_on_buffers(const struct lifter *lifter, uint64_t callee) {
  static const char *const names[] = {
      "memcpy",   "memmove", "mempcpy", "memset",  "strcpy",   "stpcpy",   "strncpy",
      "stpncpy",  "strcat",  "strncat", "sprintf", "snprintf", "vsprintf", "vsnprintf",
      "read",     "pread",   "recv",    "fread",   "fgets",    "gets",     "getcwd",
      "readlink", "write",   "fwrite",  "strlen",  "puts",     "fputs"};
  const struct function *function = &lifter->link->program->functions.at[bitcode_key(callee)];
  for (size_t i = 0; function->in_runtime && i < COUNT_OF(names); i++)
    if (strcmp(function->name, names[i]) == 0)
      return true;
  return false;
}

ref with_room(struct lifter *lifter, ref pointer, uint64_t room) {
  return node_add(lifter->graph,
                  (struct node){.kind = NODE_LIMIT, .width = 64, .in = {pointer}, .value = room});
}

static int64_t frame_offset(struct lifter *lifter, enum part part) {
  const struct node *node = node_at(lifter->graph, get_part(lifter, part));
  return node->kind == NODE_FRAME ? (int64_t)node->value : 0;
}

// Arguments that were pushed for a variadic call would have moved the stack pointer.
ref bound_to_variable(struct lifter *lifter, ref argument, bool is_variadic) {
  const struct node node = *node_at(lifter->graph, argument);
  struct image *image =
      node.kind == NODE_ADDRESS ? code_image_at(lifter->link->code, node.value) : NULL;
  uint64_t room = image ? image_static_room(image, node.value) : 0;
  if (node.kind == NODE_FRAME) {
    struct frame_registers registers = {.base_pointer = frame_offset(lifter, RBP)};
    registers.stack_pointer = is_variadic ? 0 : frame_offset(lifter, RSP);
    room = image_local_room(lifter->image, lifter->address, (int64_t)node.value, registers);
  }
  return room ? with_room(lifter, argument, room) : argument;
}
