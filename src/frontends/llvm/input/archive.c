#include "frontends/llvm/input/archive.h"

#include "frontends/elf/ar.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t symbol_key(const char *symbol, size_t length) {
  return XXH64(symbol, length, 0) | 1;
}

static struct archive_member member_at(const struct archive *archive, size_t offset) {
  struct span file = {(const uint8_t *)archive->bytes, archive->size};
  struct span contents = ar_contents(file, offset);
  return (struct archive_member){(const char *)contents.at, contents.count};
}

static uint32_t big_endian_at(const char *bytes) {
  uint32_t number;
  memcpy(&number, bytes, sizeof number);
  return ntohl(number);
}

// The index is a count, that many offsets, and that many names.
static bool read_index(struct archive *archive) {
  struct archive_member index = member_at(archive, AR_FIRST_MEMBER);
  if (!archive->bytes || index.size < 4 ||
      !ar_is_archive((struct span){(const uint8_t *)archive->bytes, archive->size}) ||
      memcmp(archive->bytes + AR_FIRST_MEMBER, "/ ", 2) != 0)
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

bool archive_offers(const struct archive *archive, const char *symbol) {
  return map_get(&archive->members, symbol_key(symbol, strlen(symbol))) != 0;
}

void archive_close(struct archive *archive) {
  if (archive->bytes)
    munmap((void *)archive->bytes, archive->size);
  map_free(&archive->members);
}
