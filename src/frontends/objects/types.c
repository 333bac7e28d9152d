#include "frontends/objects/types.h"

void type_system_free(struct type_system *types) {
  map_free(&types->by_number);
  map_free(&types->subtypes);
  map_free(&types->selections);
}

struct type *type_numbered(struct type_system *types, uint32_t number) {
  struct type *type = number ? (struct type *)map_get(&types->by_number, number) : NULL;
  if (!type && number && (type = types->find(types, number)))
    map_put(&types->by_number, number, (uintptr_t)type);
  return type;
}

bool type_is_subtype(const struct type *type, const struct type *other) {
  if (type->element && other->element)
    return type_is_subtype(type->element, other->element);
  for (; type; type = type->super) {
    if (type == other)
      return true;
    VECTOR_EACH (interface, type->interfaces)
      if (type_is_subtype(*interface, other))
        return true;
  }
  return false;
}

bool types_are_subtypes(struct type_system *types, uint32_t number, uint32_t other) {
  if (number == other)
    return true;
  uint64_t key = (uint64_t)number << 32 | other;
  const uint64_t *known = map_find(&types->subtypes, key);
  if (known)
    return *known;
  const struct type *a = type_numbered(types, number), *b = type_numbered(types, other);
  bool is_subtype = a && b && type_is_subtype(a, b);
  map_put(&types->subtypes, key, is_subtype);
  return is_subtype;
}

uint32_t types_select(struct type_system *types, uint32_t number, uint32_t method) {
  uint64_t key = (uint64_t)number << 32 | method;
  uint32_t chosen = (uint32_t)map_get(&types->selections, key);
  struct type *type = chosen ? NULL : type_numbered(types, number);
  if (type)
    map_put(&types->selections, key, chosen = types->select(types, type, method));
  return chosen;
}
