// Adds to a program what its instructions refer to: constants, messages, sites and variables.
#pragma once
#include "ir/program.h"

// Equal values get the same operand.
operand program_constant(struct program *program, struct value value);
operand program_integer(struct program *program, unsigned width, uint64_t bits);
// Whether the operand is a constant that is a word, and then which.
bool program_is_word(const struct program *program, operand which, uint64_t *bits);
uint32_t program_message(struct program *program, const char *text);

// 0 if the program has too many.
uint32_t program_add_site(struct program *program, struct site site);
// A variable whose bytes are zero. False if the address space has no room, and then it is added all
// the same, but the program must not be run.
bool program_add_global(struct program *program, uint64_t size, uint64_t alignment, uint32_t site);
// The same during a run. The front end has set slots aside by raising `static_slots`, and chooses
// among them by what the variable is, not by when it is found.
bool program_place_global(struct program *program, uint32_t slot, uint64_t size, uint64_t alignment,
                          uint32_t site);
// As program_add_global, for a flat region: memory that lies at that address, a multiple of
// PAGE_BYTES, and that plain numbers point into. It must overlap no other, and no zone of
// ir/address.h.
bool program_add_region(struct program *program, uint64_t address, uint64_t size, uint32_t site);

static inline struct value global_start(const struct global *global) {
  return value_pointer(global->address, global->origin);
}
