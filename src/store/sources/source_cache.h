// Lines of source files. Each file is read once, however many of its lines are asked for.
#pragma once
#include "base/map.h"
#include "base/wire.h"
#include "store/records.h"

// A zeroed cache is empty, and reads from the disk.
struct source_cache {
  struct map files;
  bool is_copy; // it holds the files of an earlier run, and no others
};

// The place's line, without its ending; "" if it cannot be read. The caller frees it.
char *source_cache_line(struct source_cache *cache, const struct place *place);
void source_cache_free(struct source_cache *cache);

// Appends the place's file, unless the cache has read it already.
void source_cache_put_file(struct source_cache *cache, const struct place *place, byte_vector *out);
// Fills an empty cache with the files that were appended in that way.
bool source_cache_get_files(struct source_cache *cache, struct wire files);
