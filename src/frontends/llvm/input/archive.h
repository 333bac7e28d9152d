// An ar archive with a GNU symbol index, mapped into memory.
#pragma once
#include "base/error.h"
#include "base/map.h"

struct archive {
  const char *bytes;
  size_t size;
  struct map members; // from the hash of a symbol to the offset of the first member that has it
};

struct archive_member {
  const char *bytes; // NULL if there is no such member
  size_t size;
};

bool archive_open(struct archive *archive, const char *path, struct error *error);
struct archive_member archive_find(const struct archive *archive, const char *symbol);
// Unlike archive_find, this works on a thin archive too.
bool archive_offers(const struct archive *archive, const char *symbol);
void archive_close(struct archive *archive);
