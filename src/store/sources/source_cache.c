#include "store/sources/source_cache.h"

#include "base/system/file.h"
#include "base/text.h"

#include <string.h>

struct source_file {
  byte_vector text;
  VECTOR(const char *) lines;
};

static uint64_t *slot_of(struct source_cache *cache, const char *directory, const char *file) {
  return map_slot(&cache->files, digest_add_text(digest_add_text(0, directory), file) | 1);
}

static void index_lines(struct source_file *file) {
  for (const char *at = (const char *)file->text.at; file->text.count && *at; at += *at != 0) {
    VECTOR_PUSH(file->lines, at);
    at = strchrnul(at, '\n');
  }
}

static const struct source_file *file_of(struct source_cache *cache, const struct place *place) {
  uint64_t *slot = slot_of(cache, place->directory, place->file);
  if (*slot)
    return (const struct source_file *)*slot;
  struct source_file *file = xcalloc(1, sizeof *file);
  char *path = file_join(place->directory, place->file);
  // Debug information can name anything, and reading a pipe or a device might never end.
  if (!cache->is_copy && file_is_regular(path) &&
      !file_read_text(path, &file->text, &(struct error){""}))
    file->text.count = 0;
  free(path);
  index_lines(file);
  *slot = (uintptr_t)file;
  return file;
}

char *source_cache_line(struct source_cache *cache, const struct place *place) {
  const struct source_file *file = place->line ? file_of(cache, place) : NULL;
  const char *line =
      file && place->line <= file->lines.count ? file->lines.at[place->line - 1] : "";
  return xformat("%.*s", (int)strcspn(line, "\r\n"), line);
}

void source_cache_free(struct source_cache *cache) {
  MAP_EACH (entry, cache->files) {
    struct source_file *file = (struct source_file *)entry->value;
    VECTOR_FREE(file->text);
    VECTOR_FREE(file->lines);
    free(file);
  }
  map_free(&cache->files);
}

void source_cache_put_file(struct source_cache *cache, const struct place *place,
                           byte_vector *out) {
  size_t known = cache->files.count;
  const struct source_file *file = file_of(cache, place);
  if (cache->files.count == known || !file->text.count)
    return;
  wire_put_text(out, place->directory);
  wire_put_text(out, place->file);
  wire_put_text(out, (const char *)file->text.at);
}

bool source_cache_get_files(struct source_cache *cache, struct wire files) {
  cache->is_copy = true;
  while (wire_left(&files)) {
    const char *directory = wire_get_text(&files), *name = wire_get_text(&files);
    const char *text = wire_get_text(&files);
    uint64_t *slot = slot_of(cache, directory, name);
    if (*slot)
      return false;
    struct source_file *file = xcalloc(1, sizeof *file);
    text_append(&file->text, text, strlen(text));
    index_lines(file);
    *slot = (uintptr_t)file;
  }
  return !files.failed;
}
