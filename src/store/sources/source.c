// Reads lines and hashes of the user's files.
#include "store/sources/source.h"

#include "base/system/file.h"
#include "base/text.h"
#include "store/sources/source_cache.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

// Debug information can name anything, and reading a pipe or a device might never end.
static bool read_regular_file(const char *path, byte_vector *contents) {
  struct stat status;
  struct error ignored;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) && file_read(path, contents, &ignored);
}

char *source_line(const struct place *place) {
  struct source_cache cache = {0};
  char *line = source_cache_line(&cache, place);
  source_cache_free(&cache);
  return line;
}

void source_append_squeezed(byte_vector *text, const char *line) {
  for (; *line; line++)
    if (!isspace((unsigned char)*line))
      text_append(text, line, 1);
}

uint64_t source_hash_bytes(const void *bytes, size_t count) { return XXH64(bytes, count, 0); }

uint64_t source_hash(const char *path) {
  byte_vector contents = {0};
  uint64_t hash = read_regular_file(path, &contents) && contents.at
                      ? source_hash_bytes(contents.at, contents.count)
                      : 0;
  VECTOR_FREE(contents);
  return hash;
}
