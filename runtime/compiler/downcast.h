// Judges a static_cast to a derived class, by the Itanium ABI's descriptions of types. The engine's
// runtime and the replay library share this.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define DOWNCAST_MESSAGE "downcast of a pointer to an object that is not of that class"

struct class_info {
  const void *const *table;
  const char *name;
  union {
    const struct class_info *only_base;
    struct {
      unsigned flags, base_count;
    };
  };
  struct class_base {
    const struct class_info *info;
    long offset_and_flags;
  } bases[];
};

// An object's pointer to its table of virtual functions skips two entries.
extern const void *const single_base_table[] __asm__("_ZTVN10__cxxabiv120__si_class_type_infoE")
    __attribute__((__weak__));
extern const void *const many_bases_table[] __asm__("_ZTVN10__cxxabiv121__vmi_class_type_infoE")
    __attribute__((__weak__));
enum { TABLE_START = 2, BASE_IS_VIRTUAL = 1, BASE_OFFSET_SHIFT = 8 };

// A name that starts with a star belongs to one file.
static inline bool is_same_class(const struct class_info *a, const struct class_info *b) {
  return a == b || (*a->name != '*' && strcmp(a->name, b->name) == 0);
}

// Whether the object at `whole` has a part of the wanted class at `part`.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the bases go
static inline bool has_part(const char *whole, const struct class_info *info, const char *part,
                            const struct class_info *wanted) {
  if (is_same_class(info, wanted))
    return whole == part;
  if (info->table - TABLE_START == single_base_table)
    return has_part(whole, info->only_base, part, wanted);
  for (unsigned i = 0; info->table - TABLE_START == many_bases_table && i < info->base_count; i++) {
    long offset = info->bases[i].offset_and_flags >> BASE_OFFSET_SHIFT;
    if (info->bases[i].offset_and_flags & BASE_IS_VIRTUAL)
      offset = *(const ptrdiff_t *)(*(const char *const *)whole + offset);
    if (has_part(whole + offset, info->bases[i].info, part, wanted))
      return true;
  }
  return false;
}

// `result` is what the cast gives. An object from code without RTTI cannot be judged.
static inline bool downcast_is_wrong(const void *result, const struct class_info *wanted) {
  const void *const *table = result ? *(const void *const *const *)result : NULL;
  return table && table[-1] &&
         !has_part((const char *)result + (ptrdiff_t)table[-2], table[-1], result, wanted);
}
