// What dlopen needs of machine code.
#include "frontends/x86/code.h"

#include <string.h>

static bool imports(const struct image *image, const char *name) {
  VECTOR_EACH (symbol, image->symbols)
    if (symbol->st_shndx == SHN_UNDEF && strcmp(dynamic_text(image, symbol->st_name), name) == 0)
      return true;
  return false;
}

bool machine_code_imports(const struct machine_code *code, const char *name) {
  VECTOR_EACH (image, code->images)
    if (imports(*image, name))
      return true;
  return false;
}

static bool is_needed(const struct machine_code *code, const struct image *library) {
  string_vector needed = {0};
  VECTOR_EACH (image, code->images)
    dynamic_list_needed(*image, &needed);
  bool is_named = false;
  VECTOR_EACH (name, needed)
    is_named |= strcmp(*name, code_library_name(library)) == 0;
  VECTOR_FREE(needed);
  return is_named;
}

void machine_code_find_plugins(struct machine_code *code,
                               bool (*is_used)(const void *context, const char *name),
                               const void *context) {
  VECTOR_EACH (each, code->images) {
    struct image *image = *each;
    image->is_plugin = image->is_users && !image->is_program && !is_needed(code, image);
    for (size_t i = 0; image->is_plugin && i < image->symbols.count; i++)
      image->is_plugin = !dynamic_exports(image, i) ||
                         !is_used(context, dynamic_text(image, image->symbols.at[i].st_name));
  }
  code_list_exports(code);
}

void machine_code_add_plugin(struct machine_code *code, const char *path,
                             struct folder_move moved) {
  size_t first = code->images.count;
  if (!code_add_files(code, (string_vector){&path, 1, 1}, moved, &(struct error){""}) ||
      code->images.count == first)
    return;
  code->images.at[first]->is_plugin = true;
  code_list_exports(code);
}

void machine_code_visit_constants(const struct machine_code *code,
                                  void (*visit)(void *context, const uint8_t *bytes, size_t count),
                                  void *context) {
  VECTOR_EACH (image, code->images)
    VECTOR_EACH (range, (*image)->constants)
      if ((*image)->is_users)
        visit(context, image_bytes(*image, range->start, 0), range->end - range->start);
}

static void visit_export(struct machine_link *link, const struct image *image,
                         const Elf64_Sym *symbol, const struct library_visitor *visitor) {
  unsigned type = ELF64_ST_TYPE(symbol->st_info);
  const char *name = dynamic_text(image, symbol->st_name);
  uint64_t address = symbol->st_value + image->bias;
  if (type == STT_TLS || type == STT_GNU_IFUNC) {
    visitor->symbol(visitor->context, name, value_word(0), 0, SYMBOL_UNSUPPORTED);
    return;
  }
  if (image->is_plugin && type == STT_FUNC && image_code(image, address))
    VECTOR_PUSH(link->roots, address);
  visitor->symbol(visitor->context, name, code_pointer(link->code, address), symbol->st_size,
                  SYMBOL_PART);
}

static void visit_initializers(struct machine_link *link, const struct image *image,
                               bool are_destructors, const struct library_visitor *visitor) {
  address_vector functions = {0};
  dynamic_list_initializers(image, are_destructors, &functions);
  VECTOR_EACH (function, functions) {
    VECTOR_PUSH(link->roots, *function);
    visitor->initializer(visitor->context, are_destructors, value_word(*function));
  }
  VECTOR_FREE(functions);
}

void machine_link_visit_libraries(struct machine_link *link,
                                  const struct library_visitor *visitor) {
  VECTOR_EACH (each, link->code->images) {
    const struct image *image = *each;
    for (size_t i = 0; i < image->symbols.count; i++)
      if (dynamic_exports(image, i))
        visit_export(link, image, &image->symbols.at[i], visitor);
    VECTOR_EACH (segment, image->segments)
      visitor->symbol(visitor->context, NULL, value_pointer(segment->range.start, segment->origin),
                      segment->range.end - segment->range.start,
                      segment->is_writable ? SYMBOL_VARIABLE : SYMBOL_CONSTANT);
    if (image->is_plugin) {
      visit_initializers(link, image, false, visitor);
      visit_initializers(link, image, true, visitor);
    }
    enum library_kind kind = image->is_plugin ? LIBRARY_PLUGIN : LIBRARY_LINKED;
    visitor->library(visitor->context, image->is_program ? LIBRARY_PROGRAM : kind, image->path,
                     code_library_name(image));
  }
}
