// The memory that code is in, and the ways into it and out of it. No page of it is ever writable
// and executable at once.
#pragma once
#include "exec/jit/unit.h"
#include "exec/jit/x86/assembler.h"

// RAX, RCX, RDX, XMM14 and XMM15 are scratch.
enum {
  BUDGET = R14,
  EXECUTOR = R15, // points into it, near the words that each access needs
  USABLE_REGISTERS = 1 << RBX | 1 << RBP | 1 << RSI | 1 << RDI | 0x3f << R8 | 0x3fff << XMM0,
};

static inline struct place executor_word(size_t offset) {
  return at_offset(EXECUTOR, (int64_t)offset - (int64_t)offsetof(struct exec, pager.windows));
}
#define EXECUTOR_WORD(field) executor_word(offsetof(struct exec, field))

struct code_space {
  char *start;
  size_t size, used, kept; // the first bytes are the three routines below
  // Runs the code until it returns, and then gives true, or until it is left.
  bool (*enter)(struct exec *exec, const void *code);
  uint64_t serve, serve_with_floats; // these save the registers, and call the machine's `serve`
};

// NULL if the system or the processor does not allow it.
struct code_space *code_space_new(void);
void code_space_free(struct code_space *space);
static inline uint64_t code_space_next(const struct code_space *space) {
  return (uintptr_t)space->start + space->used;
}
// Adds code that was assembled for the next address. NULL if the system refuses.
const void *code_space_add(struct code_space *space, const struct assembler *assembler);
// If it is, no more is compiled until all the units have been dropped.
bool code_space_is_full(const struct code_space *space);
void code_space_empty(struct code_space *space);
