// The program's address space.
//
// It has a zone for each kind of object, and a zone is a row of equal slots. An object starts in a
// slot of its own and takes as many as it needs, so an address gives its slot by a shift. An origin
// is a slot, the generation in which the slot was handed out, and the site that made the object: a
// pointer to a dead object stays distinct from a later one at the same address. A pointer that
// is limited to an array inside its object has ORIGIN_IS_LIMITED, and that member's number in place
// of the site.
#pragma once
#include "base/map.h"
#include "ir/value.h"

enum zone { ZONE_STATIC, ZONE_HEAP, ZONE_STACK, ZONE_COUNT };

enum {
  PAGE_BITS = 8,
  PAGE_BYTES = 1 << PAGE_BITS, // objects start at a multiple of this
  SLOT_BITS = 22,
  SLOT_LIMIT = 1 << SLOT_BITS,
  GENERATION_BITS = 16,
  SITE_BITS = 21,
  // Functions and labels have addresses, but are not objects.
  FUNCTION_BASE = 0x10000000,
  FUNCTION_STRIDE = 16,
  LABEL_BASE = 0x20000000,
  RETURN_BASE = 0x30000000, // of what __builtin_return_address gives
  NULL_PAGE_END = 0x10000,
};

_Static_assert(SLOT_BITS + 2 + GENERATION_BITS == IDENTITY_BITS, "these name an object");

static inline uint64_t origin_make(enum zone zone, uint32_t slot, uint32_t generation,
                                   uint32_t site) {
  uint64_t high = (uint64_t)site << GENERATION_BITS | (generation & width_mask(GENERATION_BITS));
  return (high << 2 | (zone + 1)) << SLOT_BITS | slot;
}
static inline bool origin_names_object(uint64_t origin) { return origin >= SLOT_LIMIT; }
static inline uint32_t origin_slot(uint64_t origin) { return origin & (SLOT_LIMIT - 1); }
static inline enum zone origin_zone(uint64_t origin) { return (origin >> SLOT_BITS & 3) - 1; }
static inline uint32_t origin_subobject(uint64_t origin) {
  return (uint32_t)(origin >> IDENTITY_BITS & width_mask(SITE_BITS));
}
static inline uint32_t origin_site(uint64_t origin) {
  return origin & ORIGIN_IS_LIMITED ? 0 : (uint32_t)(origin >> IDENTITY_BITS);
}
static inline uint64_t origin_with_site(uint64_t origin, uint64_t site) {
  return (origin & width_mask(IDENTITY_BITS)) | site << IDENTITY_BITS;
}

// Whether the two surely name different objects.
static inline bool origins_differ(uint64_t a, uint64_t b) {
  return origin_names_object(a) && origin_names_object(b) && !origins_agree(a, b);
}

struct placement {
  uint64_t address;
  uint64_t slots; // how many the object takes, with a gap on each side
};

// Four zones fill 47 or 32 bits; the lowest holds the null page and code.
static inline unsigned zone_bits(unsigned pointer_bytes) { return pointer_bytes == 8 ? 45 : 30; }

// Static objects stay close together, since compilers keep their distances in 32 bits.
static inline unsigned stride_bits(unsigned pointer_bytes, enum zone zone) {
  if (pointer_bytes == 4)
    return 10;
  return zone == ZONE_STATIC ? 12 : 23;
}

// Where an object goes if it starts in `slot`. `alignment` is a power of two.
static inline struct placement address_place(unsigned pointer_bytes, enum zone zone, uint32_t slot,
                                             uint32_t generation, uint64_t size,
                                             uint64_t alignment) {
  unsigned stride = stride_bits(pointer_bytes, zone);
  uint64_t start = ((uint64_t)(zone + 1) << zone_bits(pointer_bytes)) + ((uint64_t)slot << stride);
  // A scattered start within the slot's first half keeps the low bits of addresses apart, for the
  // program's hash tables and for our own windows, and moves a reused slot to a new address. Small
  // objects get neighbouring windows: blocks are often used in the order of their making, and
  // locals would else sweep all the others away.
  enum { FIRST_BLOCK = 1024, FIRST_LOCAL = 3583, LOCAL_WINDOWS = 512, SCATTER_BITS = 14 };
  uint64_t scatter = FIRST_BLOCK + hash_u64(generation) + slot + (slot >> SCATTER_BITS);
  if (size > PAGE_BYTES || zone == ZONE_STATIC)
    scatter = hash_u64((uint64_t)generation << 32 | slot);
  else if (zone == ZONE_STACK)
    scatter = FIRST_LOCAL + scatter % LOCAL_WINDOWS;
  scatter &= width_mask(stride - 1 - PAGE_BITS);
  uint64_t address = start + ((scatter + 1) << PAGE_BITS);
  address = (address + alignment - 1) & -alignment;
  return (struct placement){address, ((address - start + size + 64) >> stride) + 1};
}

// False if the address is in no zone.
bool address_locate(unsigned pointer_bytes, uint64_t address, enum zone *zone, uint32_t *slot);
// How many slots a zone has.
uint32_t address_slot_limit(unsigned pointer_bytes, enum zone zone);
