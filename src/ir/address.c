#include "ir/address.h"

#include "base/alloc.h"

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
