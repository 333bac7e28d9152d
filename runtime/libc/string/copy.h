// strcpy and its kin, for narrow and for wide characters. Overlap is looked for after the copy, so
// that a range that leaves its object is reported as that alone.
//
// The including file defines `character` as the type, and names the functions by these macros:
// LENGTH (strlen), LENGTH_WITHIN (strnlen), RETURNING_START(cpy) (strcpy) and RETURNING_END(cpy)
// (stpcpy).
#pragma once
#include "engine.h"
#include "unused.h"

// Copies `count` characters and ends them. The source's NUL may be a symbolic byte that is only
// constrained to be zero, so it is not copied.
static inline void copy_and_end(character *to, const character *from, size_t count) {
  __tine_copy(to, from, count * sizeof *to);
  to[count] = 0;
}

static inline void check_apart(const character *to, size_t written, const character *from,
                               size_t read) {
  __tine_check_apart(to, written * sizeof *to, from, read * sizeof *from);
}

static inline character *copy_whole(character *to, const character *from) {
  size_t length = LENGTH(from);
  copy_and_end(to, from, length);
  check_apart(to, length + 1, from, length + 1);
  return to + length;
}

character *RETURNING_END(cpy)(character *to, const character *from) { return copy_whole(to, from); }

character *RETURNING_START(cpy)(character *to, const character *from) {
  copy_whole(to, from);
  return to;
}

static inline character *copy_padded(character *to, const character *from, size_t size) {
  size_t length = LENGTH_WITHIN(from, size);
  __tine_copy(to, from, length * sizeof *to);
  __tine_fill(to + length, 0, (size - length) * sizeof *to);
  check_apart(to, size, from, length + (length != size));
  return to + length;
}

character *RETURNING_END(ncpy)(character *to, const character *from, size_t size) {
  return copy_padded(to, from, size);
}

character *RETURNING_START(ncpy)(character *to, const character *from, size_t size) {
  copy_padded(to, from, size);
  return to;
}

// As for ASan, all of the destination counts, and appending nothing overlaps nothing.
character *RETURNING_START(ncat)(character *to, const character *from, size_t limit) {
  size_t used = LENGTH(to), length = LENGTH_WITHIN(from, limit);
  copy_and_end(to + used, from, length);
  check_apart(to, used + length + 1, from, length + ((length != limit) & (length != 0)));
  return to;
}

character *RETURNING_START(cat)(character *to, const character *from) {
  return RETURNING_START(ncat)(to, from, SIZE_MAX);
}

size_t RETURNING_START(lcpy)(character *to, const character *from, size_t size) {
  size_t length = LENGTH(from);
  if (size != 0) {
    size_t kept = length < size ? length : size - 1;
    copy_and_end(to, from, kept);
    check_apart(to, kept + 1, from, length + 1);
  }
  return length;
}

size_t RETURNING_START(lcat)(character *to, const character *from, size_t size) {
  size_t used = LENGTH_WITHIN(to, size);
  return used + RETURNING_START(lcpy)(to + used, from, size - used);
}

// In the locales that there are, text is collated as it stands.
size_t RETURNING_START(xfrm)(character *to, const character *from, size_t size) {
  size_t length = LENGTH(from);
  if (size != 0)
    __tine_copy_apart(to, from, (length < size ? length + 1 : size) * sizeof *to);
  return length;
}

size_t RETURNING_START(xfrm_l)(character *to, const character *from, size_t size,
                               UNUSED locale_t locale) {
  return RETURNING_START(xfrm)(to, from, size);
}
