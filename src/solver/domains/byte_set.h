// Sets of byte values, and a table that names each distinct set by a small number.
#pragma once
#include "base/map.h"
#include "term/bounds.h"

enum { BYTE_VALUES = 256, BYTE_SET_WORDS = 4 };

struct byte_set {
  uint64_t words[BYTE_SET_WORDS];
};

static inline bool byte_set_has(const struct byte_set *set, unsigned value) {
  return set->words[value / 64] >> value % 64 & 1;
}

static inline bool byte_set_is_empty(struct byte_set set) {
  return !(set.words[0] | set.words[1] | set.words[2] | set.words[3]);
}

static inline struct byte_set byte_set_not(struct byte_set set) {
  return (struct byte_set){{~set.words[0], ~set.words[1], ~set.words[2], ~set.words[3]}};
}

static inline struct byte_set byte_set_and(struct byte_set a, struct byte_set b) {
  return (struct byte_set){{a.words[0] & b.words[0], a.words[1] & b.words[1],
                            a.words[2] & b.words[2], a.words[3] & b.words[3]}};
}

static inline bool byte_set_within(struct byte_set part, struct byte_set whole) {
  return byte_set_is_empty(byte_set_and(part, byte_set_not(whole)));
}

// The least member that is at least `from`, or BYTE_VALUES.
static inline unsigned byte_set_next(const struct byte_set *set, unsigned from) {
  for (; from < BYTE_VALUES; from = (from | 63) + 1) {
    uint64_t rest = set->words[from / 64] >> from % 64;
    if (rest)
      return from + (unsigned)__builtin_ctzll(rest);
  }
  return BYTE_VALUES;
}

// Writes the members in rising order, and returns how many there are.
unsigned byte_set_list(const struct byte_set *set, uint8_t members[BYTE_VALUES]);

// The name of a set that is not empty.
typedef uint32_t domain_t;
enum { DOMAIN_ANY = 0 };

struct domain {
  struct byte_set set;
  uint16_t size; // 0 if the name is free
  uint8_t low, high, zeros, ones;
  bool marked;
};

struct signed_range domain_signed_range(const struct domain *domain);

struct domains {
  VECTOR(struct domain) all;
  u32_vector free_names;
  struct map by_hash;
};

void domains_init(struct domains *domains);
void domains_free(struct domains *domains);
domain_t domains_intern(struct domains *domains, struct byte_set set);
// Frees the names that are not marked, and clears the marks.
void domains_sweep(struct domains *domains);

// The pointer lasts until the next set is interned.
static inline const struct domain *domain_at(const struct domains *domains, domain_t name) {
  return &domains->all.at[name];
}

// The condition that the input byte is in the set.
term_t byte_set_condition(struct terms *terms, const struct byte_set *set, uint32_t input);
