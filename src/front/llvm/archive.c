#include "front/llvm/archive.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAGIC_BYTES = 8, HEADER_BYTES = 60, SIZE_FIELD = 48, SIZE_FIELD_BYTES = 10 };

static uint64_t symbol_key(const char *symbol, size_t length) {
  return XXH64(symbol, length, 0) | 1;
}

static struct archive_member member_at(const struct archive *archive, size_t offset) {
  if (!offset || offset + HEADER_BYTES > archive->size)
    return (struct archive_member){0};
  char digits[SIZE_FIELD_BYTES + 1] = {0};
  memcpy(digits, archive->bytes + offset + SIZE_FIELD, SIZE_FIELD_BYTES);
  size_t size = strtoul(digits, NULL, 10);
  if (size > archive->size - offset - HEADER_BYTES)
    return (struct archive_member){0};
  return (struct archive_member){archive->bytes + offset + HEADER_BYTES, size};
}

static uint32_t big_endian_at(const char *bytes) {
  uint32_t number;
  memcpy(&number, bytes, sizeof number);
  return ntohl(number);
}

// The index is a count, that many offsets, and that many names.
static bool read_index(struct archive *archive) {
  struct archive_member index = member_at(archive, MAGIC_BYTES);
  if (index.size < 4 || memcmp(archive->bytes, "!<arch>\n/ ", MAGIC_BYTES + 2) != 0)
    return false;
  size_t count = big_endian_at(index.bytes), name = 4 + 4 * count;
  for (size_t i = 0; i < count; i++) {
    if (name >= index.size)
      return false;
    size_t length = strnlen(index.bytes + name, index.size - name);
    uint64_t *offset = map_slot(&archive->members, symbol_key(index.bytes + name, length));
    if (!*offset)
      *offset = big_endian_at(index.bytes + 4 + 4 * i);
    name += length + 1;
  }
  return true;
}

bool archive_open(struct archive *archive, const char *path, struct error *error) {
  *archive = (struct archive){0};
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return fail(error, "cannot open Tine's runtime %s: %s", path, strerror(errno));
  struct stat status;
  void *bytes = fstat(file, &status)
                    ? MAP_FAILED
                    : mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (bytes != MAP_FAILED) {
    archive->bytes = bytes;
    archive->size = (size_t)status.st_size;
  }
  return read_index(archive) || fail(error, "Tine's runtime %s is damaged; build it again", path);
}

struct archive_member archive_find(const struct archive *archive, const char *symbol) {
  return member_at(archive, map_get(&archive->members, symbol_key(symbol, strlen(symbol))));
}

void archive_close(struct archive *archive) {
  if (archive->bytes)
    munmap((void *)archive->bytes, archive->size);
  map_free(&archive->members);
}
