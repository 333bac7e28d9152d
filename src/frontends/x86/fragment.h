// A fragment is a short function of machine code that is lifted into the middle of another
// function. The LLVM front end makes one of each statement of inline assembly, and of each of x86's
// intrinsics. docs/internals/machine-code.md says how.
//
// It has no arguments or results in registers. It loads its inputs from slots in the segment GS,
// which programs do not use, and stores its outputs there. The lifter turns those accesses into
// operands of the function around it.
#pragma once
#include "frontends/x86/machine.h"

// A fragment's symbol is this and its number.
#define FRAGMENT_PREFIX "__tine_fragment_"
// The runtime's function for SYSCALL. It needs the whole kernel, so it is linked only on request.
#define FRAGMENT_SYSTEM_CALL "__x86_call_kernel"

enum { FRAGMENT_SLOTS = 0x7e000000, FRAGMENT_SLOTS_END = 0x7f000000 };

// An object file of fragments.
struct fragment_file;

struct fragment_slot {
  uint32_t address, width; // an output has at most as many bits as a pointer
  operand value;
};

struct fragment {
  const struct fragment_file *file;
  uint32_t number;
  VECTOR(struct fragment_slot) inputs, outputs;
  bool is_volatile;
  uint32_t function_count; // of the bitcode
  struct machine_host host;
  // The address of a symbol that the file does not define, or 0.
  struct value (*address_of)(void *context, const char *name);
  void *context;
};

// object.c

// NULL if the bytes are no object file for x86. They are not needed afterwards.
struct fragment_file *fragment_file_open(byte_vector *object);
void fragment_file_free(struct fragment_file *file);

// inline.c

// Appends the fragment's code. It uses the registers in `spare` first, and leaves there all that it
// has used. Returns NULL, or what the fragment does that cannot be followed.
const char *fragment_emit(const struct fragment *fragment, struct emitter *emitter,
                          u32_vector *spare);
