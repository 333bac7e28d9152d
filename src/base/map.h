// The hash map, from 64-bit keys to 64-bit values. A zeroed map is empty. Key 0 is not allowed.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map_entry {
  uint64_t key, value;
};

struct map {
  struct map_entry *entries;
  size_t count, room; // room is zero or a power of two
};

static inline uint64_t hash_u64(uint64_t key) {
  key = (key ^ key >> 32) * 0x9E3779B97F4A7C15U;
  return key ^ key >> 29;
}

// For digests that stand for their contents, and so must mix every bit. The order matters.
static inline uint64_t digest_add(uint64_t digest, uint64_t word) {
  return hash_u64(hash_u64(digest + 0x9E3779B97F4A7C15U) ^ hash_u64(hash_u64(word) + 1));
}

static inline uint64_t digest_add_text(uint64_t digest, const char *text) {
  for (; *text; text++)
    digest = (digest ^ (uint8_t)*text) * 0x100000001B3U;
  return digest_add(digest, 0);
}

// The key's value, or NULL. Pointers into a map last until its next insertion.
static inline uint64_t *map_find(const struct map *map, uint64_t key) {
  if (!map->count)
    return NULL;
  for (size_t i = hash_u64(key);; i++) {
    struct map_entry *entry = &map->entries[i & (map->room - 1)];
    if (entry->key == key)
      return &entry->value;
    if (!entry->key)
      return NULL;
  }
}

// The key's value, or 0.
static inline uint64_t map_get(const struct map *map, uint64_t key) {
  const uint64_t *value = map_find(map, key);
  return value ? *value : 0;
}

// The key's value, inserted as 0 if it was absent.
uint64_t *map_slot(struct map *map, uint64_t key) __attribute__((returns_nonnull));
static inline void map_put(struct map *map, uint64_t key, uint64_t value) {
  *map_slot(map, key) = value;
}
void map_clear(struct map *map);
void map_free(struct map *map);

#define MAP_EACH(entry, map)                                                                      \
  for (struct map_entry *entry = (map).entries; (entry) && (entry) != (map).entries + (map).room; \
       (entry)++)                                                                                 \
    if ((entry)->key)
