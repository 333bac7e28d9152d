#include "ir/address.h"

#include "base/alloc.h"
#include "base/map.h"

// Four zones fill 47 or 32 bits; the lowest holds the null page and code.
static unsigned zone_bits(unsigned pointer_bytes) { return pointer_bytes == 8 ? 45 : 30; }

// Static objects stay close together, since compilers keep their distances in 32 bits.
static unsigned stride_bits(unsigned pointer_bytes, enum zone zone) {
  if (pointer_bytes == 4)
    return 10;
  return zone == ZONE_STATIC ? 12 : 23;
}

struct placement address_place(unsigned pointer_bytes, enum zone zone, uint32_t slot,
                               uint32_t generation, uint64_t size, uint64_t alignment) {
  unsigned stride = stride_bits(pointer_bytes, zone);
  uint64_t start = ((uint64_t)(zone + 1) << zone_bits(pointer_bytes)) + ((uint64_t)slot << stride);
  // A scattered start within the slot's first half keeps the low bits of addresses apart, for the
  // program's hash tables and for our own cache, and moves a reused slot to a new address.
  uint64_t scatter =
      hash_u64((uint64_t)generation << 32 | slot) & width_mask(stride - 1 - PAGE_BITS);
  uint64_t address = start + ((scatter + 1) << PAGE_BITS);
  address = (address + alignment - 1) & -alignment;
  return (struct placement){address, ((address - start + size + 64) >> stride) + 1};
}

bool address_locate(unsigned pointer_bytes, uint64_t address, enum zone *zone, uint32_t *slot) {
  uint64_t number = (address >> zone_bits(pointer_bytes)) - 1;
  if (number >= ZONE_COUNT)
    return false;
  *zone = (enum zone)number;
  uint64_t index =
      (address & width_mask(zone_bits(pointer_bytes))) >> stride_bits(pointer_bytes, *zone);
  *slot = (uint32_t)index;
  return index < SLOT_LIMIT;
}

uint32_t address_slot_limit(unsigned pointer_bytes, enum zone zone) {
  return 1U << min_u64(SLOT_BITS, zone_bits(pointer_bytes) - stride_bits(pointer_bytes, zone));
}
