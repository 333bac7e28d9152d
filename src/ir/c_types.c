#include "ir/c_types.h"

#include "base/text.h"

#include <inttypes.h>

struct c_type *c_types_add(struct c_types *types, struct c_type type) {
  struct c_type *added = xmalloc(sizeof *added);
  *added = type;
  VECTOR_PUSH(types->all, added);
  return added;
}

void c_types_free(struct c_types *types) {
  VECTOR_EACH (type, types->all) {
    VECTOR_FREE((*type)->members);
    VECTOR_FREE((*type)->enumerators);
    free(*type);
  }
  VECTOR_FREE(types->all);
  names_free(&types->names);
}

const struct c_type *c_plain(const struct c_type *type) {
  while (type->kind == C_ALIAS)
    type = type->target;
  return type;
}

unsigned c_qualifiers(const struct c_type *type) {
  unsigned qualifiers = 0;
  for (; type->kind == C_ALIAS; type = type->target)
    qualifiers |= type->qualifiers;
  return qualifiers;
}

// NOLINTNEXTLINE(misc-no-recursion): no type holds itself
const struct c_type *c_holds_opaque(const struct c_type *type) {
  type = c_plain(type);
  const struct c_type *found = type->is_opaque         ? type
                               : type->kind == C_ARRAY ? c_holds_opaque(type->target)
                                                       : NULL;
  for (size_t i = 0; !found && type->kind != C_FUNCTION && i < type->members.count; i++)
    found = c_holds_opaque(type->members.at[i].type);
  return found;
}

bool c_has_flexible_array(const struct c_type *type) {
  type = c_plain(type);
  const struct c_type *last = type->members.count ? c_plain(VECTOR_LAST(type->members).type) : NULL;
  return last && last->kind == C_ARRAY && !last->count;
}

bool c_is_arithmetic(const struct c_type *type) {
  enum c_kind kind = c_plain(type)->kind;
  return kind >= C_BOOLEAN && kind <= C_REAL;
}

static bool leads_to(const struct c_type *from, const struct c_type *wanted, struct map *seen) {
  from = c_plain(from);
  if ((*map_slot(seen, (uintptr_t)from))++)
    return from == wanted;
  if (from->kind == C_POINTER || from->kind == C_ARRAY)
    return leads_to(from->target, wanted, seen);
  for (size_t i = 0; from->kind == C_STRUCT && i < from->members.count; i++)
    if (leads_to(from->members.at[i].type, wanted, seen))
      return true;
  return false;
}

bool c_is_linked(const struct c_type *type) {
  struct map seen = {0};
  bool linked = c_plain(type)->kind == C_STRUCT && leads_to(type, c_plain(type), &seen);
  map_free(&seen);
  return linked;
}

// Frees the declarator.
static char *declare_around(const struct c_type *type, char *declarator) {
  char *whole = c_declare(type, declarator);
  free(declarator);
  return whole;
}

static const struct c_type *without_qualifiers(const struct c_type *type) {
  while (type->kind == C_ALIAS && !type->name)
    type = type->target;
  return type;
}

static char *declare_qualified(const struct c_type *type, const char *name) {
  const char *word = type->qualifiers & C_CONST      ? "const "
                     : type->qualifiers & C_VOLATILE ? "volatile "
                     : type->qualifiers & C_ATOMIC   ? "_Atomic "
                                                     : "";
  if (without_qualifiers(type)->kind == C_POINTER)
    return declare_around(type->target, xformat("%s%s", word, name));
  char *rest = c_declare(type->target, name), *whole = rest ? xformat("%s%s", word, rest) : NULL;
  free(rest);
  return whole;
}

char *c_declare_function(const struct c_type *type, const char *name, const char *prefix) {
  byte_vector text = {0};
  bool named = true;
  text_append_format(&text, "%s(", name);
  for (size_t i = 0; named && i < type->members.count; i++) {
    char *parameter =
        declare_around(type->members.at[i].type, xformat("%s%.0zu", prefix, *prefix ? i + 1 : 0));
    named = parameter != NULL;
    text_append_format(&text, "%s%s", i ? ", " : "", named ? parameter : "");
    free(parameter);
  }
  if (type->members.count)
    text_append_format(&text, "%s)", type->is_variadic ? ", ..." : "");
  else
    text_append_format(&text, "%s)", type->is_variadic ? "" : "void");
  char *whole = named ? c_declare(type->target, (const char *)text.at) : NULL;
  VECTOR_FREE(text);
  return whole;
}

char *c_declare(const struct c_type *type, const char *name) {
  if (type->name)
    return type->is_foreign ? NULL : xformat("%s%s%s", type->name, *name ? " " : "", name);
  switch (type->kind) {
  case C_ALIAS: return declare_qualified(type, name);
  case C_ENUM: return c_declare(type->target, name);
  case C_FUNCTION: return c_declare_function(type, name, "");
  case C_ARRAY:
    return declare_around(type->target, xformat("%s[%.0" PRIu64 "]", name, type->count));
  case C_POINTER: {
    enum c_kind kind = without_qualifiers(type->target)->kind;
    return declare_around(type->target,
                          xformat(kind == C_ARRAY || kind == C_FUNCTION ? "(*%s)" : "*%s", name));
  }
  default: return NULL;
  }
}

struct walk {
  struct c_types *types;
  uint64_t flexible, end;
  size_t limit;
  c_leaf_vector *leaves;
};

static void add_leaves(struct walk *walk, struct c_leaf leaf, bool is_last);

static void add_leaf(struct walk *walk, struct c_leaf leaf) {
  VECTOR_PUSH(*walk->leaves, leaf);
  if (!leaf.width)
    walk->end = max_u64(walk->end, leaf.offset + max_u64(leaf.count, 1) * c_plain(leaf.type)->size);
}

static void add_elements(struct walk *walk, struct c_leaf leaf, bool is_last) {
  const struct c_type *array = c_plain(leaf.type);
  uint64_t count = array->count || !is_last ? array->count : walk->flexible;
  uint64_t size = c_plain(array->target)->size;
  leaf.type = array->target;
  leaf.is_flexible |= !array->count;
  if (!count || !size)
    return;
  if (c_is_arithmetic(leaf.type)) {
    leaf.count = count;
    leaf.is_const |= c_qualifiers(leaf.type) & C_CONST;
    add_leaf(walk, leaf);
    return;
  }
  walk->end = max_u64(walk->end, leaf.offset + count * size);
  for (uint64_t i = 0; i < min_u64(count, walk->limit + 1); i++) {
    struct c_leaf element = leaf;
    element.path = names_adopt(&walk->types->names, xformat("%s[%" PRIu64 "]", leaf.path, i));
    element.offset += i * size;
    element.holder = NULL;
    element.member = NULL;
    add_leaves(walk, element, false);
  }
}

static void add_member(struct walk *walk, struct c_leaf leaf, const struct c_member *member,
                       bool is_last) {
  leaf.holder = c_plain(leaf.type);
  leaf.member = member;
  leaf.type = member->type;
  leaf.offset += member->offset;
  leaf.shift = member->shift;
  leaf.width = member->width;
  if (*member->name)
    leaf.path = names_adopt(&walk->types->names, xformat("%s.%s", leaf.path, member->name));
  add_leaves(walk, leaf, is_last);
}

// A union with no name of its own has the address of its first member.
static void add_union(struct walk *walk, struct c_leaf leaf) {
  const struct c_type *first = c_plain(leaf.type);
  for (bool named = !leaf.member || *leaf.member->name; !named && first->members.count;) {
    const struct c_member *member = &first->members.at[0];
    named = *member->name;
    first = c_plain(member->type);
    if (named)
      leaf.path = names_adopt(&walk->types->names, xformat("%s.%s", leaf.path, member->name));
  }
  add_leaf(walk, leaf);
}

static void add_leaves(struct walk *walk, struct c_leaf leaf, bool is_last) {
  const struct c_type *plain = c_plain(leaf.type);
  leaf.is_const |= c_qualifiers(leaf.type) & C_CONST;
  if (walk->leaves->count > walk->limit)
    return;
  if (plain->kind == C_ARRAY)
    add_elements(walk, leaf, is_last);
  else if (plain->kind == C_STRUCT)
    VECTOR_EACH (member, plain->members)
      add_member(walk, leaf, member, is_last && member == &VECTOR_LAST(plain->members));
  else if (plain->kind == C_UNION && plain->size)
    add_union(walk, leaf);
  else if (plain->size)
    add_leaf(walk, leaf);
}

uint64_t c_leaves(struct c_types *types, const struct c_type *type, uint64_t flexible, size_t limit,
                  c_leaf_vector *leaves) {
  struct walk walk = {types, flexible, c_plain(type)->size, leaves->count + limit, leaves};
  add_leaves(&walk, (struct c_leaf){.path = "", .type = type}, true);
  return leaves->count > walk.limit ? UINT64_MAX : walk.end;
}
