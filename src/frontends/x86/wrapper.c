#include "frontends/x86/wrapper.h"

#include "base/text.h"
#include "frontends/x86/image/c_spelling.h"
#include "frontends/x86/image/dwarf.h"
#include "store/sources/module_place.h"

#include <dwarf.h>
#include <string.h>

#define ADVICE "; write a function in C that calls it, and give Tine that file too"

// 0 if it has none of that name.
static uint64_t find_function(struct image *image, const char *name, bool *is_exported) {
  for (size_t i = 0; i < image->symbols.count; i++) {
    const Elf64_Sym *symbol = &image->symbols.at[i];
    if (dynamic_exports(image, i) && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
        strcmp(dynamic_text(image, symbol->st_name), name) == 0) {
      *is_exported = !image->is_program;
      return symbol->st_value + image->bias;
    }
  }
  image_list_extents(image);
  VECTOR_EACH (extent, image->extents)
    if (extent->name && strcmp(extent->name, name) == 0)
      return extent->range.start;
  return 0;
}

// It poses as a system header, so that it is in no finding's stack and its lines are not counted.
static char *write_source(Dwarf_Die *function, const char *name, const char *callee) {
  struct c_spelling spelling = {0};
  byte_vector parameters = {0}, arguments = {0}, text = {0};
  const char *result = c_spell_type_of(&spelling, function);
  c_spell_parameters(&spelling, function, &parameters, &arguments);
  c_spelling_finish(&spelling);
  text_append_format(&text, "#line 1 \"/usr/include/tine-wrapper.h\"\n#undef linux\n#undef unix\n");
  text_append(&text, spelling.declarations.at, spelling.declarations.count);
  text_append_format(&text, "%s __tine_callee(%s) __asm__(\"", result, (const char *)parameters.at);
  for (const char *at = callee; *at; at++)
    text_append_format(&text, "\\%03o", (unsigned char)*at);
  text_append_format(
      &text, "\");\n__attribute__((used)) static %s %s(%s) { return __tine_callee(%.*s); }\n",
      result, name, (const char *)parameters.at, (int)arguments.count,
      arguments.count ? (const char *)arguments.at : "");
  char *source = spelling.has_failed ? NULL : xstrdup((const char *)text.at);
  VECTOR_FREE(parameters);
  VECTOR_FREE(arguments);
  VECTOR_FREE(text);
  c_spelling_free(&spelling);
  return source;
}

static bool wrap(struct image *image, uint64_t address, const char *name, struct wrapper *wrapper,
                 struct error *error) {
  Dwarf_Die function, origin;
  if (image->is_static)
    return fail(
        error, "%s is in a static program, whose libc works only once main has been reached", name);
  if (!image_subprogram(image, address, &function))
    return fail(error, "%s has no debug information about the types of %s" ADVICE,
                file_base_name(image->path), name);
  if (entry_number(&function, DW_AT_calling_convention) == DW_CC_nocall)
    return fail(error, "an optimiser has changed how %s is called; build it with -O0", name);
  if (entry_link(&function, DW_AT_abstract_origin, &origin))
    function = origin;
  char *module = xformat("%s" MODULE_SUFFIX, file_base_name(image->path));
  wrapper->callee = xformat(PLACE_FORMAT, PLACE_WORDS(module, (uint32_t)(address - image->bias)));
  free(module);
  if (is_c_name(name) && !text_starts_with(name, "_Z") && !text_starts_with(name, "_R"))
    wrapper->source = write_source(&function, name, wrapper->callee);
  return wrapper->source || fail(error, "the types of %s are not those of C" ADVICE, name);
}

bool wrapper_write(const char *path, const char *function, struct wrapper *wrapper,
                   struct error *error) {
  struct image *image = image_open_alone(path, error);
  if (!image)
    return false;
  uint64_t address = find_function(image, function, &wrapper->is_exported);
  bool is_written = !address || wrap(image, address, function, wrapper, error);
  image_free(image);
  return is_written;
}
