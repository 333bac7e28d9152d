// Inline assembly and x86's intrinsics. LLVM's own back end, llc, turns each into a fragment of
// machine code, which the x86 front end lifts; see frontends/x86/fragment.h. So llc deals with
// constraints, dialects and the choice of instructions, and each instruction has one meaning.
#pragma once
#include "frontends/llvm/lower/builder.h"
#include "frontends/x86/fragment.h"

// Each argument and each result has a slot this large. `asm goto` stores the number of the
// successor that it goes to in the first.
enum { SLOT_BYTES = 64, EXIT_SLOT = FRAGMENT_SLOTS, FIRST_RESULT_SLOT = EXIT_SLOT + SLOT_BYTES };

static inline uint32_t argument_slot(unsigned position) {
  return FRAGMENT_SLOTS + (1 << 20) + position * SLOT_BYTES;
}

// wrappers.c

// The body of a function, in LLVM's text, that does what the call does between slots. NULL if the
// call is of something else, or has a type that fits no slot. The caller frees it.
char *wrapper_text(struct unit *unit, LLVMValueRef call);
// Appends a function with such a body.
void wrapper_define(byte_vector *module, size_t number, const char *body);
// A call has one result for each member of a struct.
unsigned wrapper_result_count(LLVMValueRef call);
LLVMTypeRef wrapper_result_type(LLVMValueRef call, unsigned index);

// compiled.c

// A wrapper's machine code, or why it has none.
struct compiled_wrapper {
  const struct fragment_file *file;
  uint32_t number;
  const char *why;
};

struct compiled_wrappers *compiled_wrappers_new(void);
void compiled_wrappers_free(struct compiled_wrappers *all);
// NULL if the call has no wrapper.
const struct compiled_wrapper *compiled_wrapper_of(struct unit *unit, LLVMValueRef call);

// fragments.c

// Lowers the current call, or notes why it cannot be. `what` names it for the user. For `asm goto`
// it returns the 32-bit number of the successor.
operand lower_fragment(struct builder *builder, const char *what);
