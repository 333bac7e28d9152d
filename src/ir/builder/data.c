#include "ir/builder/data.h"

#include <assert.h>

operand program_constant(struct program *program, struct value value) {
  uint64_t *index =
      map_slot(&program->constant_by_hash, hash_u64(hash_u64(value.bits) + value.tag) | 1);
  if (program->constants.at[*index].bits != value.bits ||
      program->constants.at[*index].tag != value.tag) {
    *index = program->constants.count;
    VECTOR_PUSH(program->constants, value);
  }
  return operand_constant((uint32_t)*index);
}

operand program_integer(struct program *program, unsigned width, uint64_t bits) {
  if (width <= 64)
    return program_constant(program, value_word(bits & width_mask(width)));
  return program_constant(
      program, (struct value){.term = term_constant(program->terms, width, bits), .tag = TAG_TERM});
}

bool program_is_word(const struct program *program, operand which, uint64_t *bits) {
  if (!operand_is_constant(which) || program->constants.at[operand_index(which)].tag)
    return false;
  *bits = program->constants.at[operand_index(which)].bits;
  return true;
}

uint32_t program_message(struct program *program, const char *text) {
  VECTOR_PUSH(program->messages, names_intern(&program->names, text));
  return (uint32_t)program->messages.count - 1;
}

uint32_t program_add_site(struct program *program, struct site site) {
  if (program->sites.count == 1U << SITE_BITS)
    return 0;
  VECTOR_PUSH(program->sites, site);
  return (uint32_t)program->sites.count - 1;
}

bool program_place_global(struct program *program, uint32_t slot, uint64_t size, uint64_t alignment,
                          uint32_t site) {
  struct placement place =
      address_place(program->pointer_bytes, ZONE_STATIC, slot, 0, size, max_u64(alignment, 1));
  bool fits = place.slots <= address_slot_limit(program->pointer_bytes, ZONE_STATIC) - slot;
  VECTOR_PUSH(program->globals, (struct global){.address = place.address,
                                                .origin = origin_make(ZONE_STATIC, slot, 0, site),
                                                .size = size,
                                                .slots = fits ? (uint32_t)place.slots : 0});
  return fits;
}

bool program_add_global(struct program *program, uint64_t size, uint64_t alignment, uint32_t site) {
  bool fits = program_place_global(program, program->static_slots, size, alignment, site);
  program->static_slots += VECTOR_LAST(program->globals).slots;
  return fits;
}

bool program_add_region(struct program *program, uint64_t address, uint64_t size, uint32_t site) {
  assert(address % PAGE_BYTES == 0);
  bool fits = program_add_global(program, 0, 1, site);
  struct global *region = &VECTOR_LAST(program->globals);
  region->address = address;
  region->size = size;
  region->is_flat = region->is_fixed = true;
  return fits;
}
