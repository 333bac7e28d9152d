// The state of turning one variant of a routine into a function of bytecode.
#pragma once
#include "frontends/x86/flow/routine.h"
#include "ir/builder/operations.h"

// A routine's stack is an object of its own, which holds the offsets from `bottom` up to `top`.
struct frame_plan {
  bool has_object;
  // It also holds the return address, and a copy of the arguments above that. This is for a routine
  // that takes an address there, which may as well be meant for an array below.
  bool has_arguments;
  int64_t bottom, top;
  operand base;
};

struct emission {
  struct emitter emitter;
  struct machine_link *link;
  const struct routine *routine;
  const struct graph *graph;
  enum variant variant;
  const char *name;
  struct frame_plan frame;
  uint8_t *marks;
  operand homes[PART_COUNT]; // each part's register, plus 1
  label first_label;         // that of the first block
  // Of a fragment: where it is in the source, where it goes on, and what NODE_SPARE points at.
  uint32_t location;
  label end;
  operand spare_bytes;

  // Of the present block.
  const struct block *block;
  operand *operands; // by node
  ref *last_uses;    // by node
  u32_vector spare, scratch;
  operand entries[PART_COUNT]; // where a part's first value has been moved aside, plus 1
  ref last_reads[PART_COUNT];
  uint8_t *destinations; // by node: the part whose register it may be computed in, plus 1
  operand results;       // of calls
  uint32_t result_room;
};

// routine.c

void emit_routine(struct machine_link *link, uint32_t function, struct routine *routine,
                  enum variant variant);
// As fragment_emit.
void emit_fragment(struct machine_link *link, struct routine *routine, struct emitter *emitter,
                   u32_vector *spare);
uint32_t shape_of_parts(struct program *program, struct parts parts);
operand home_of(struct emission *emission, enum part part);
void emit_from(struct emission *emission, uint32_t place);
// The first of so many registers for a call's results.
operand room_for_results(struct emission *emission, uint32_t count);

// nodes.c

operand emitted_operand(struct emission *emission, ref which);
// Whether it is needed, and is computed into a register.
bool node_has_register(const struct emission *emission, ref which);
// That value must last until the other node is emitted.
void note_use(struct emission *emission, ref used, ref user);
// Emits what is needed of the present block's nodes.
void emit_nodes(struct emission *emission);
operand new_temporary(struct emitter *emitter);

// frame.c

void plan_frame(struct emission *emission);
// Returns how many bytes of the native stack it takes.
uint32_t emit_frame(struct emission *emission);
// Makes the objects that a fragment needs. If there are any, it returns one more than the register
// that holds the stack's size before them, and else 0.
operand emit_fragment_frame(struct emission *emission);
void emit_return_check(struct emission *emission);
// A pointer, and a distance from there to the frame's offset.
operand frame_base(struct emission *emission, int64_t *offset);
// The variadic arguments of a call; its last `count` inputs are those.
operand emit_variadic_area(struct emission *emission, const ref *inputs, uint32_t count);
operand pointer_to_spare(struct emission *emission);
operand pointer_to_global(struct emission *emission, uint32_t global, uint64_t offset);
