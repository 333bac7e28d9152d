#include "frontends/llvm/loading/table.h"

#include "base/system/file.h"
#include "frontends/llvm/input/library_mark.h"
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/sections.h"

#include <ctype.h>

typedef VECTOR(struct value) word_vector;

enum { LONGEST_NAME = 200 };

struct table {
  struct unit *unit;
  struct map strings; // the interned names that the program has as strings
  word_vector libraries;
  bool has_plugin_input;
  word_vector symbols, constructors, destructors; // of the library that is being visited
};

static bool has_loader(struct unit *unit) {
  return map_find(&unit->linker->runtime_symbols,
                  (uintptr_t)names_intern(unit->linker->names, LIBRARY_CHECK));
}

static void note_strings(void *context, const uint8_t *bytes, size_t count) {
  struct table *table = context;
  struct linker *linker = table->unit->linker;
  for (size_t start = 0, end = 0; end < count; end++) {
    if (!bytes[end] && end > start && end - start <= LONGEST_NAME) {
      const char *name = names_intern(linker->names, (const char *)bytes + start);
      map_put(&table->strings, (uintptr_t)name, true);
      if (strncmp(name, "__tine_", strlen("__tine_")) != 0)
        linker_runtime_symbol(linker, name);
    }
    if (!isalnum(bytes[end]) && bytes[end] != '_')
      start = end + 1;
  }
}

static void find_strings(struct table *table) {
  VECTOR_EACH (module, table->unit->linker->users)
    for (LLVMValueRef at = LLVMGetFirstGlobal(*module); at; at = LLVMGetNextGlobal(at)) {
      LLVMValueRef value = LLVMGetInitializer(at);
      size_t count;
      const char *bytes =
          value && LLVMIsAConstantDataSequential(value) && LLVMIsConstantString(value)
              ? LLVMGetAsString(value, &count)
              : NULL;
      if (bytes)
        note_strings(table, (const uint8_t *)bytes, count);
    }
  if (table->unit->machine_code)
    machine_code_visit_constants(table->unit->machine_code, note_strings, table);
}

void library_table_link(struct unit *unit) {
  struct table table = {.unit = unit};
  if (unit->linker->is_plugin.count)
    linker_runtime_symbol(unit->linker, LIBRARY_CHECK);
  if (has_loader(unit))
    find_strings(&table);
  map_free(&table.strings);
}

// Empties the vector, and gives the new variable's index.
static uint32_t place_words(struct unit *unit, word_vector *words) {
  uint64_t step = unit->program->pointer_bytes;
  uint32_t global = symbol_add_global(unit, words->count * step, step, unit->program->sites.at[0]);
  unit->program->globals.at[global].read_only = true;
  for (size_t i = 0; i < words->count; i++)
    constant_store(unit, global, i * step, words->at[i], unit->pointer_width);
  VECTOR_FREE(*words);
  return global;
}

static void add_list(struct table *table, word_vector *words) {
  uint64_t size = words->count * table->unit->program->pointer_bytes;
  uint32_t global = place_words(table->unit, words);
  VECTOR_PUSH(table->libraries, symbol_global_pointer(table->unit, global, 0));
  VECTOR_PUSH(table->libraries, symbol_global_pointer(table->unit, global, size));
}

static bool is_among(const string_vector *paths, const char *path) {
  VECTOR_EACH (each, *paths)
    if (file_is_same(*each, path))
      return true;
  return false;
}

static void add_library(void *context, enum library_kind kind, const char *path, const char *name) {
  struct table *table = context;
  const struct front_options *options = &table->unit->options;
  bool is_input = is_among(&options->inputs, path) || is_among(&options->native_libraries, path);
  table->has_plugin_input |= kind == LIBRARY_PLUGIN && is_input;
  VECTOR_PUSH(table->libraries, value_word(kind));
  VECTOR_PUSH(table->libraries, value_word(kind == LIBRARY_PLUGIN && !is_input));
  VECTOR_PUSH(table->libraries, symbol_text(table->unit, path));
  VECTOR_PUSH(table->libraries, symbol_text(table->unit, name));
  add_list(table, &table->symbols);
  add_list(table, &table->constructors);
  add_list(table, &table->destructors);
}

static void add_symbol(void *context, const char *name, struct value address, uint64_t size,
                       enum symbol_kind kind) {
  struct table *table = context;
  VECTOR_PUSH(table->symbols, name ? symbol_text(table->unit, name) : value_word(0));
  VECTOR_PUSH(table->symbols, address);
  VECTOR_PUSH(table->symbols, value_word(size));
  VECTOR_PUSH(table->symbols, value_word(kind));
}

static void add_initializer(void *context, bool is_destructor, struct value function) {
  struct table *table = context;
  word_vector *list = is_destructor ? &table->destructors : &table->constructors;
  VECTOR_PUSH(*list, function);
}

static struct library_visitor visitor_of(struct table *table) {
  return (struct library_visitor){table, add_library, add_symbol, add_initializer};
}

// The runtime's function is listed even where the program has replaced it.
static void add_definition(struct table *table, const char *name, LLVMValueRef global) {
  struct unit *unit = table->unit;
  LLVMValueRef definition = global;
  while (LLVMIsAGlobalAlias(definition) && LLVMIsAGlobalValue(LLVMAliasGetAliasee(definition)))
    definition = LLVMAliasGetAliasee(definition);
  if (LLVMIsAFunction(definition)) {
    bool is_replaced = symbol_callee(unit, definition) != definition;
    add_symbol(table, name,
               is_replaced ? value_word(function_address(symbol_function(unit, definition)))
                           : symbol_address(unit, definition),
               FUNCTION_STRIDE, SYMBOL_CODE);
  } else if (!LLVMIsAGlobalVariable(definition) || LLVMIsThreadLocal(definition)) {
    add_symbol(table, name, value_word(0), 0, SYMBOL_UNSUPPORTED);
  } else {
    bool is_part = global != definition || LLVMGetSection(definition);
    add_symbol(table, name, symbol_address(unit, definition),
               type_size(unit, LLVMGlobalGetValueType(definition)),
               is_part                            ? SYMBOL_PART
               : LLVMIsGlobalConstant(definition) ? SYMBOL_CONSTANT
                                                  : SYMBOL_VARIABLE);
  }
}

// A plug-in's other symbols are listed too, to be unloaded. Only its exports, and what the program
// has a string for, count as reachable.
static void add_module(struct table *table, LLVMModuleRef module) {
  struct unit *unit = table->unit;
  bool is_plugin = linker_is_plugin(unit->linker, module);
  MODULE_EACH (global, module) {
    if (LLVMIsDeclaration(global) || name_starts_with(global, "llvm.") ||
        LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage)
      continue;
    const char *name = linker_name(unit->linker, global);
    bool is_users = linker_is_users(unit->linker, global);
    bool is_exported = !global_is_local(global) &&
                       (!is_users || LLVMGetVisibility(global) != LLVMHiddenVisibility);
    bool counts = is_users ? linker_resolve(unit->linker, global) == global
                           : linker_runtime_symbol(unit->linker, name) == global;
    if (!counts || (!is_exported && !is_plugin))
      continue;
    bool is_reachable = is_exported && (is_plugin || map_find(&table->strings, (uintptr_t)name));
    unit->namer = is_reachable ? SYMBOL_ROOT : SYMBOL_NONE;
    if (is_users || is_reachable)
      add_definition(table, is_exported ? name : NULL, global);
  }
  unit->namer = SYMBOL_ROOT;
}

uint32_t library_table_number(const struct unit *unit, LLVMModuleRef module) {
  uint32_t number = 1;
  for (const LLVMModuleRef *at = unit->linker->users.at; *at != module; at++)
    number += library_mark_of(*at).kind != LIBRARY_PROGRAM;
  return number;
}

bool library_table_place(struct unit *unit) {
  if (!has_loader(unit))
    return false;
  struct table table = {.unit = unit};
  struct library_visitor visitor = visitor_of(&table);
  find_strings(&table);
  VECTOR_EACH (module, unit->linker->users)
    if (library_mark_of(*module).kind == LIBRARY_PROGRAM)
      add_module(&table, *module);
  add_library(&table, LIBRARY_PROGRAM, "", "");
  VECTOR_EACH (module, unit->linker->users) {
    struct library_mark mark = library_mark_of(*module);
    if (mark.kind == LIBRARY_PROGRAM)
      continue;
    add_module(&table, *module);
    if (mark.kind == LIBRARY_PLUGIN)
      sections_visit_initializers(unit, *module, &visitor);
    add_library(&table, mark.kind, mark.path, mark.name);
  }
  if (unit->machine)
    machine_link_visit_libraries(unit->machine, &visitor);
  VECTOR_EACH (module, unit->linker->members)
    add_module(&table, *module);
  add_library(&table, LIBRARY_SYSTEM, "libc.so.6", "libc.so.6");
  symbol_bind_name(unit, LIBRARY_TABLE, place_words(unit, &table.libraries), 0);
  map_free(&table.strings);
  return table.has_plugin_input;
}
