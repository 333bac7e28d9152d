#include "base/map.h"

#include "base/alloc.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static struct map_entry *probe(const struct map *map, uint64_t key) {
  for (size_t i = hash_u64(key);; i++) {
    struct map_entry *entry = &map->entries[i & (map->room - 1)];
    if (entry->key == key || !entry->key)
      return entry;
  }
}

static void grow(struct map *map) {
  struct map old = *map;
  map->room = old.room ? old.room * 2 : 16;
  map->entries = xcalloc(map->room, sizeof *map->entries);
  MAP_EACH (entry, old)
    *probe(map, entry->key) = *entry;
  free(old.entries);
}

uint64_t *map_slot(struct map *map, uint64_t key) {
  assert(key);
  if (map->count * 2 >= map->room)
    grow(map);
  struct map_entry *entry = probe(map, key);
  if (!entry->key) {
    *entry = (struct map_entry){.key = key};
    map->count++;
  }
  return &entry->value;
}

void map_clear(struct map *map) {
  if (map->room > 1024 && map->count * 16 < map->room)
    map_free(map); // clearing should cost no more than filling did
  else if (map->count)
    memset(map->entries, 0, map->room * sizeof *map->entries);
  map->count = 0;
}

void map_free(struct map *map) {
  free(map->entries);
  *map = (struct map){0};
}
