// With __typeof__ round each pointer, array and function, no declarator need be nested. The
// compiler is made to check each structure's layout.
#include "frontends/x86/image/c_spelling.h"

#include "base/text.h"
#include "frontends/x86/image/dwarf.h"

#include <ctype.h>
#include <dwarf.h>
#include <inttypes.h>
#include <string.h>

// NOLINTBEGIN(misc-no-recursion): types nest, to at most MOST_DEPTH

enum { MOST_DEPTH = 100, MOST_STEPS = 1000000 };

#define CHILD_EACH(child, entry)                                                      \
  for (Dwarf_Die child, *more_ = dwarf_child((entry), &child) ? NULL : &child; more_; \
       more_ = dwarf_siblingof(&child, &child) ? NULL : &child)

static const char *spell(struct c_spelling *spelling, Dwarf_Die *type, bool needs_size);

static const char *keep(struct c_spelling *spelling, char *text) {
  return names_adopt(&spelling->names, text);
}

static const char *give_up(struct c_spelling *spelling) {
  spelling->has_failed = true;
  return "int";
}

bool is_c_name(const char *name) {
  for (const char *at = name; at && *at; at++)
    if (!isalnum((unsigned char)*at) && *at != '_')
      return false;
  return name && *name && !isdigit((unsigned char)*name);
}

static const char *name_of(struct c_spelling *spelling, Dwarf_Die *entry, size_t number) {
  const char *name = entry_text(entry, DW_AT_name);
  return is_c_name(name) ? name : keep(spelling, xformat("unnamed%zu", number));
}

// Tags and other names are apart, and within each no name may come twice.
static const char *new_name(struct c_spelling *spelling, Dwarf_Die *entry, bool is_tag) {
  const char *name = name_of(spelling, entry, spelling->taken.count);
  while ((*map_slot(&spelling->taken, digest_add_text(is_tag, name) | 1))++ ||
         text_starts_with(name, "__builtin") || text_starts_with(name, "__int128") ||
         text_starts_with(name, "__uint128"))
    name = keep(spelling, xformat("_%s", name));
  return name;
}

static const char *spell_target(struct c_spelling *spelling, Dwarf_Die *entry, bool needs_size) {
  Dwarf_Die type;
  return entry_link(entry, DW_AT_type, &type) ? spell(spelling, &type, needs_size) : "void";
}

static const char *spell_number(struct c_spelling *spelling, Dwarf_Die *type) {
  static const char *const integers[] = {
      [1] = "char", [2] = "short", [4] = "int", [8] = "long", [16] = "__int128"};
  const char *name = entry_text(type, DW_AT_name);
  uint64_t size = entry_number(type, DW_AT_byte_size), code = entry_number(type, DW_AT_encoding);
  if (code == DW_ATE_boolean && size == 1)
    return "_Bool";
  if (name && (!strcmp(name, "char") || !strcmp(name, "float") || !strcmp(name, "double") ||
               !strcmp(name, "long double")))
    return name;
  bool is_signed = code == DW_ATE_signed || code == DW_ATE_signed_char;
  if (size >= COUNT_OF(integers) || !integers[size] ||
      !(is_signed || code == DW_ATE_unsigned || code == DW_ATE_unsigned_char || code == DW_ATE_UTF))
    return give_up(spelling);
  return keep(spelling, xformat("%s %s", is_signed ? "signed" : "unsigned", integers[size]));
}

static const char *spell_array(struct c_spelling *spelling, Dwarf_Die *type) {
  if (dwarf_hasattr(type, DW_AT_GNU_vector))
    return give_up(spelling);
  byte_vector text = {0};
  text_append_format(&text, "__typeof__(%s", spell_target(spelling, type, true));
  CHILD_EACH (range, type) {
    if (dwarf_hasattr(&range, DW_AT_upper_bound))
      text_append_format(&text, "[%" PRIu64 "]", entry_number(&range, DW_AT_upper_bound) + 1);
    else if (dwarf_hasattr(&range, DW_AT_count))
      text_append_format(&text, "[%" PRIu64 "]", entry_number(&range, DW_AT_count));
    else
      text_append_format(&text, "[]");
  }
  text_append_format(&text, ")");
  return keep(spelling, text_take(&text));
}

// With names they are for a definition, which needs their sizes.
void c_spell_parameters(struct c_spelling *spelling, Dwarf_Die *function, byte_vector *parameters,
                        byte_vector *arguments) {
  size_t count = 0;
  CHILD_EACH (child, function) {
    if (dwarf_tag(&child) == DW_TAG_unspecified_parameters && count)
      text_append_format(parameters, ", ...");
    if (dwarf_tag(&child) != DW_TAG_formal_parameter)
      continue;
    const char *comma = count++ ? ", " : "",
               *name = arguments ? name_of(spelling, &child, count) : "";
    text_append_format(parameters, "%s%s %s", comma, spell_target(spelling, &child, arguments),
                       name);
    if (arguments)
      text_append_format(arguments, "%s%s", comma, name);
  }
  if (!count)
    text_append_format(parameters, "void");
}

static const char *spell_function(struct c_spelling *spelling, Dwarf_Die *type) {
  byte_vector text = {0};
  text_append_format(&text, "__typeof__(%s(", spell_target(spelling, type, false));
  c_spell_parameters(spelling, type, &text, NULL);
  text_append_format(&text, "))");
  return keep(spelling, text_take(&text));
}

static const char *declared(const struct c_spelling *spelling, const Dwarf_Die *type) {
  return (const char *)map_get(&spelling->spellings, (uintptr_t)type->addr);
}

static const char *declare(struct c_spelling *spelling, const Dwarf_Die *type, const char *words) {
  map_put(&spelling->spellings, (uintptr_t)type->addr, (uintptr_t)words);
  return words;
}

static const char *spell_alias(struct c_spelling *spelling, Dwarf_Die *type, bool needs_size) {
  const char *target = spell_target(spelling, type, needs_size);
  if (!declared(spelling, type))
    text_append_format(&spelling->declarations, "typedef %s %s;\n", target,
                       declare(spelling, type, new_name(spelling, type, false)));
  return declared(spelling, type);
}

static const char *spell_enumeration(struct c_spelling *spelling, Dwarf_Die *type) {
  const char *base = dwarf_hasattr(type, DW_AT_type) ? spell_target(spelling, type, true) : "int";
  if (declared(spelling, type) || dwarf_haschildren(type) <= 0)
    return declared(spelling, type) ? declared(spelling, type) : base;
  const char *words = keep(spelling, xformat("enum %s", new_name(spelling, type, true)));
  text_append_format(&spelling->declarations, "%s : %s {\n", words, base);
  CHILD_EACH (child, type)
    text_append_format(&spelling->declarations, "  %s = (%s)%" PRIu64 "u,\n",
                       new_name(spelling, &child, false), base,
                       entry_number(&child, DW_AT_const_value));
  text_append_format(&spelling->declarations, "};\n");
  return declare(spelling, type, words);
}

static bool is_misaligned(Dwarf_Die *member, uint64_t offset) {
  Dwarf_Die type;
  Dwarf_Word size = 0;
  return entry_link(member, DW_AT_type, &type) && !dwarf_peel_type(&type, &type) &&
         (dwarf_tag(&type) == DW_TAG_base_type || dwarf_tag(&type) == DW_TAG_pointer_type) &&
         !dwarf_aggregate_size(&type, &size) && size && offset % size;
}

static void append_alignment(byte_vector *text, Dwarf_Die *entry) {
  if (dwarf_hasattr(entry, DW_AT_alignment))
    text_append_format(text, " __attribute__((aligned(%" PRIu64 ")))",
                       entry_number(entry, DW_AT_alignment));
}

static void define_structure(struct c_spelling *spelling, Dwarf_Die *type) {
  if (dwarf_hasattr(type, DW_AT_declaration) ||
      (*map_slot(&spelling->is_defined, (uintptr_t)type->addr))++)
    return;
  const char *words = declared(spelling, type);
  uint64_t size = entry_number(type, DW_AT_byte_size);
  byte_vector text = {0}, checks = {0};
  bool is_packed = false;
  size_t count = 0;
  text_append_format(&text, "%s {\n", words);
  text_append_format(&checks, "sizeof(%s) == %" PRIu64, words, size);
  CHILD_EACH (member, type) {
    spelling->has_failed |= dwarf_tag(&member) == DW_TAG_inheritance;
    if (dwarf_tag(&member) != DW_TAG_member || dwarf_hasattr(&member, DW_AT_declaration))
      continue;
    const char *name = name_of(spelling, &member, ++count);
    uint64_t offset = entry_number(&member, DW_AT_data_member_location);
    text_append_format(&text, "  %s %s", spell_target(spelling, &member, true), name);
    if (dwarf_hasattr(&member, DW_AT_bit_size)) {
      text_append_format(&text, " : %" PRIu64, entry_number(&member, DW_AT_bit_size));
    } else {
      is_packed |= is_misaligned(&member, offset) || is_misaligned(&member, size);
      text_append_format(&checks, " && __builtin_offsetof(%s, %s) == %" PRIu64, words, name,
                         offset);
    }
    append_alignment(&text, &member);
    text_append_format(&text, ";\n");
  }
  text_append_format(&text, "}%s", is_packed ? " __attribute__((packed))" : "");
  append_alignment(&text, type);
  text_append_format(&spelling->declarations, "%s;\n_Static_assert(%s, \"its layout differs\");\n",
                     (const char *)text.at, (const char *)checks.at);
  VECTOR_FREE(text);
  VECTOR_FREE(checks);
}

static const char *spell_structure(struct c_spelling *spelling, Dwarf_Die *type, bool needs_size) {
  if (!declared(spelling, type)) {
    char *words = xformat("%s %s", dwarf_tag(type) == DW_TAG_union_type ? "union" : "struct",
                          new_name(spelling, type, true));
    text_append_format(&spelling->declarations, "%s;\n",
                       declare(spelling, type, keep(spelling, words)));
    VECTOR_PUSH(spelling->structures, *type);
  }
  if (needs_size)
    define_structure(spelling, type);
  return declared(spelling, type);
}

static const char *spell_by_tag(struct c_spelling *spelling, Dwarf_Die *type, bool needs_size) {
  switch (dwarf_tag(type)) {
  case DW_TAG_base_type: return spell_number(spelling, type);
  case DW_TAG_pointer_type:
  case DW_TAG_reference_type:
    return keep(spelling, xformat("__typeof__(%s *)", spell_target(spelling, type, false)));
  case DW_TAG_const_type:
    return keep(spelling, xformat("const %s", spell_target(spelling, type, needs_size)));
  case DW_TAG_volatile_type:
  case DW_TAG_restrict_type:
  case DW_TAG_atomic_type: return spell_target(spelling, type, needs_size);
  case DW_TAG_typedef: return spell_alias(spelling, type, needs_size);
  case DW_TAG_array_type: return spell_array(spelling, type);
  case DW_TAG_subroutine_type: return spell_function(spelling, type);
  case DW_TAG_enumeration_type: return spell_enumeration(spelling, type);
  case DW_TAG_structure_type:
  case DW_TAG_class_type:
  case DW_TAG_union_type: return spell_structure(spelling, type, needs_size);
  default: return give_up(spelling);
  }
}

static const char *spell(struct c_spelling *spelling, Dwarf_Die *type, bool needs_size) {
  if (spelling->has_failed || spelling->depth == MOST_DEPTH || ++spelling->steps > MOST_STEPS)
    return give_up(spelling);
  spelling->depth++;
  const char *words = spell_by_tag(spelling, type, needs_size);
  spelling->depth--;
  return words;
}

// NOLINTEND(misc-no-recursion)

const char *c_spell_type_of(struct c_spelling *spelling, Dwarf_Die *entry) {
  return spell_target(spelling, entry, true);
}

void c_spelling_finish(struct c_spelling *spelling) {
  for (size_t i = 0; i < spelling->structures.count; i++) {
    Dwarf_Die structure = spelling->structures.at[i];
    define_structure(spelling, &structure);
  }
}

void c_spelling_free(struct c_spelling *spelling) {
  VECTOR_FREE(spelling->declarations);
  VECTOR_FREE(spelling->structures);
  names_free(&spelling->names);
  map_free(&spelling->spellings);
  map_free(&spelling->taken);
  map_free(&spelling->is_defined);
}
