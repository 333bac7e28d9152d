// Walks the members of an archive.
#include "frontends/elf/ar.h"

#include <ctype.h>
#include <string.h>

enum { HEADER_BYTES = 60, NAME_BYTES = 16, SIZE_FIELD = 48, MOST_DIGITS = 10 };

static bool starts_with(struct span file, const char *magic) {
  return file.count >= AR_FIRST_MEMBER && memcmp(file.at, magic, AR_FIRST_MEMBER) == 0;
}

static bool is_thin(struct span file) { return starts_with(file, "!<thin>\n"); }

bool ar_is_archive(struct span file) { return starts_with(file, "!<arch>\n") || is_thin(file); }

static size_t read_decimal(const uint8_t *field) {
  char digits[MOST_DIGITS + 1] = {0};
  memcpy(digits, field, MOST_DIGITS);
  return strtoul(digits, NULL, 10);
}

struct span ar_contents(struct span file, size_t offset) {
  if (!offset || offset + HEADER_BYTES > file.count)
    return (struct span){0};
  size_t size = read_decimal(file.at + offset + SIZE_FIELD);
  if (size > file.count - offset - HEADER_BYTES)
    return (struct span){0};
  return (struct span){file.at + offset + HEADER_BYTES, size};
}

// A name ends with a slash. A long one is "/N", for an offset in the table of long names.
static char *read_name(const uint8_t *header, struct span long_names) {
  struct span name = {header, NAME_BYTES};
  size_t start = 0;
  if (header[0] == '/') {
    name = long_names;
    start = min_u64(read_decimal(header + 1), name.count);
  }
  size_t end = start;
  while (end < name.count && name.at[end] != '\n')
    end++;
  while (end > start && (name.at[end - 1] == ' ' || name.at[end - 1] == '/'))
    end--;
  return end > start ? xformat("%.*s", (int)(end - start), name.at + start) : xstrdup("");
}

bool ar_list(struct span file, ar_member_vector *members) {
  struct span long_names = {0};
  for (size_t offset = AR_FIRST_MEMBER; offset < file.count;) {
    if (offset + HEADER_BYTES > file.count)
      return false;
    const uint8_t *header = file.at + offset;
    bool is_table = header[0] == '/' && !isdigit(header[1]), is_inside = is_table || !is_thin(file);
    struct span contents = is_inside ? ar_contents(file, offset) : (struct span){0};
    if (is_inside && !contents.at)
      return false;
    if (!is_table)
      VECTOR_PUSH(*members, (struct ar_member){read_name(header, long_names), contents});
    else if (header[1] == '/')
      long_names = contents;
    offset += HEADER_BYTES + contents.count + contents.count % 2;
  }
  return true;
}
