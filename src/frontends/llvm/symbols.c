// Gives functions, variables and labels their addresses.
#include "base/text.h"
#include "driver/tables.h"
#include "frontends/llvm/debug/demangle.h"
#include "frontends/llvm/lower/subobjects.h"
#include "frontends/llvm/unit.h"
#include "kernel/tables.h"

#include <assert.h>
#include <string.h>

enum { LABEL_STARTS = 1 << 28 };

struct symbol *symbol_at(struct unit *unit, uint32_t symbol) {
  if (symbol == SYMBOL_ROOT)
    return &unit->root;
  symbol_vector *symbols =
      symbol_is_function(symbol) ? &unit->function_symbols : &unit->global_symbols;
  while (symbols->count <= symbol_index(symbol)) // machine code adds its own
    VECTOR_PUSH(*symbols, (struct symbol){0});
  return &symbols->at[symbol_index(symbol)];
}

static void note_name(struct unit *unit, uint32_t symbol) {
  if (unit->namer == SYMBOL_NONE)
    return;
  u32_vector *names = &symbol_at(unit, unit->namer)->names;
  VECTOR_PUSH(*names, symbol);
}

// Once all are placed, only an undefined one can be new.
uint32_t symbol_find_function(struct unit *unit, const void *identity, struct function function,
                              LLVMValueRef definition) {
  struct program *program = unit->program;
  uint64_t *slot = map_slot(&unit->functions, (uintptr_t)identity);
  if (!*slot) {
    assert(!program->key_limit || !definition);
    function.is_deferred = definition;
    if (program->key_limit)
      program_add_function(program, KEY_NONE, function);
    else
      VECTOR_PUSH(program->functions, function);
    *symbol_at(unit, symbol_of_function((uint32_t)program->functions.count - 1)) = (struct symbol){
        .definition = definition, .undefined_name = definition ? NULL : function.name};
    *slot = program->functions.count;
  }
  note_name(unit, symbol_of_function((uint32_t)*slot - 1));
  return (uint32_t)*slot - 1;
}

// `definition` is NULL for an undefined function.
static uint32_t function_index(struct unit *unit, LLVMValueRef definition, const char *name) {
  bool in_runtime = !definition || !linker_is_users(unit->linker, definition) ||
                    text_starts_with(name, DRIVER_PREFIX);
  const char *shown = definition || !name_is_mangled(name)
                          ? name
                          : names_adopt(&unit->program->names, demangle(name));
  return symbol_find_function(unit, definition ? (const void *)definition : name,
                              (struct function){.name = shown, .in_runtime = in_runtime},
                              definition);
}

uint32_t symbol_function(struct unit *unit, LLVMValueRef definition) {
  return function_index(unit, definition, linker_name(unit->linker, definition));
}

// An alias names a definition in its own module, which nothing can replace.
static LLVMValueRef follow_aliases(LLVMValueRef definition) {
  while (definition && LLVMIsAGlobalAlias(definition))
    definition = LLVMAliasGetAliasee(definition);
  return definition;
}

LLVMValueRef symbol_callee(struct unit *unit, LLVMValueRef callee) {
  if (!LLVMIsAFunction(callee) && !LLVMIsAGlobalAlias(callee))
    return NULL;
  return LLVMIsAFunction(follow_aliases(linker_resolve(unit->linker, callee)));
}

uint32_t symbol_undefined_function(struct unit *unit, const char *name) {
  return function_index(unit, NULL, names_intern(unit->linker->names, name));
}

uint32_t symbol_runtime_function(struct unit *unit, const char *name) {
  LLVMValueRef found = LLVMIsAFunction(follow_aliases(linker_runtime_symbol(unit->linker, name)));
  return found ? symbol_function(unit, found) : symbol_undefined_function(unit, name);
}

uint32_t symbol_site(struct unit *unit, struct site site) {
  uint32_t number = program_add_site(unit->program, site);
  if (!number) {
    unit->too_large = "it has over 2 million variables";
    unit_unsupported(unit, "over 2 million variables");
  }
  return number;
}

uint32_t symbol_add_global(struct unit *unit, uint64_t size, uint64_t alignment, struct site site) {
  if (!program_add_global(unit->program, size, alignment, symbol_site(unit, site)))
    unit->too_large = "its variables take over 16 GB, or 1 GB with -m32";
  symbol_at(unit, symbol_of_global((uint32_t)unit->program->globals.count - 1));
  return (uint32_t)unit->program->globals.count - 1;
}

struct value symbol_global_pointer(struct unit *unit, uint32_t index, uint64_t offset) {
  note_name(unit, symbol_of_global(index));
  const struct global *global = &unit->program->globals.at[index];
  return value_pointer(global->address + offset, global->origin);
}

static void put_place(struct unit *unit, const void *key, uint32_t global, uint64_t offset) {
  if (offset >> 32)
    unit->too_large = "a section takes over 4 GB";
  map_put(&unit->places, (uintptr_t)key, offset << 32 | (global + 1));
}

static bool find_place(struct unit *unit, const void *key, struct value *address) {
  uint64_t place = map_get(&unit->places, (uintptr_t)key);
  if (place)
    *address = symbol_global_pointer(unit, (uint32_t)place - 1, place >> 32);
  return place;
}

void symbol_bind_name(struct unit *unit, const char *name, uint32_t global, uint64_t offset) {
  put_place(unit, names_intern(unit->linker->names, name), global, offset);
}

void symbol_place_variable(struct unit *unit, LLVMValueRef variable, uint32_t global,
                           uint64_t offset) {
  if (map_find(&unit->places, (uintptr_t)variable))
    return;
  put_place(unit, variable, global, offset);
  note_name(unit, symbol_of_global(global));
  VECTOR_PUSH(unit->initializers, (struct pending){variable, global, offset});
}

static enum sharing sharing_of(LLVMValueRef variable) {
  const char *section = LLVMGetSection(variable);
  return !section                                  ? SHARING_NONE
         : strcmp(section, SECTION_KEPT) == 0      ? SHARING_KEPT
         : strcmp(section, SECTION_KERNEL) == 0    ? SHARING_KERNEL
         : strcmp(section, SECTION_UNTRACKED) == 0 ? SHARING_UNTRACKED
                                                   : SHARING_NONE;
}

// `variable` is a definition or, if nothing defines its name, a declaration.
static struct value variable_address(struct unit *unit, LLVMValueRef variable) {
  struct value address;
  if (find_place(unit, variable, &address))
    return address;
  bool undefined = LLVMIsDeclaration(variable);
  const char *name = linker_name(unit->linker, variable);
  uint64_t key = undefined ? (uintptr_t)name : (uintptr_t)variable;
  if (!map_find(&unit->globals, key)) {
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    LLVMTargetDataRef layout = unit_use_layout(unit, variable);
    struct site site = debug_global_site(unit, variable);
    site.enclosed_tails = subobject_enclosed_tails(unit, type, false);
    uint32_t index =
        symbol_add_global(unit, type_size(unit, type), LLVMGetAlignment(variable), site);
    unit->layout = layout;
    map_put(&unit->globals, key, index + 1);
    unit->program->globals.at[index].read_only = LLVMIsGlobalConstant(variable);
    unit->program->globals.at[index].undefined = undefined;
    unit->program->globals.at[index].sharing = sharing_of(variable);
    if (LLVMIsThreadLocal(variable))
      map_put(&unit->thread_locals, unit->program->globals.at[index].origin, true);
    if (undefined)
      unit->global_symbols.at[index].undefined_name = name;
    else
      VECTOR_PUSH(unit->initializers, (struct pending){variable, index, 0});
    unit->global_symbols.at[index].definition = undefined ? NULL : variable;
  }
  return symbol_global_pointer(unit, (uint32_t)map_get(&unit->globals, key) - 1, 0);
}

static struct value undefined_address(struct unit *unit, LLVMValueRef declaration) {
  const char *name = linker_name(unit->linker, declaration);
  struct value address;
  if (find_place(unit, name, &address))
    return address;
  if (unit->machine && (address = machine_link_export(unit->machine, name)).bits)
    return address;
  if (LLVMGetLinkage(declaration) == LLVMExternalWeakLinkage)
    return value_word(0);
  if (LLVMIsAFunction(declaration))
    return value_word(function_address(function_index(unit, NULL, name)));
  return variable_address(unit, declaration);
}

struct value symbol_address(struct unit *unit, LLVMValueRef global) {
  LLVMValueRef definition = follow_aliases(linker_resolve(unit->linker, global));
  if (!definition)
    return undefined_address(unit, global);
  if (LLVMIsAFunction(definition)) {
    uint32_t index = symbol_function(unit, definition);
    unit->program->functions.at[index].is_address_taken |=
        unit->machine && unit->namer != SYMBOL_NONE;
    return value_word(function_address(index));
  }
  if (LLVMIsAGlobalVariable(definition))
    return variable_address(unit, definition);
  return constant_leaf(unit, definition, 0);
}

// A function's labels follow each other from a start that its name gives.
uint64_t symbol_label(struct unit *unit, LLVMBasicBlockRef block) {
  if (!map_find(&unit->labels, (uintptr_t)block)) {
    LLVMValueRef function = LLVMGetBasicBlockParent(block);
    uint64_t address =
        LABEL_BASE + digest_add_text(0, linker_name(unit->linker, function)) % LABEL_STARTS;
    for (LLVMBasicBlockRef at = LLVMGetFirstBasicBlock(function); at;
         at = LLVMGetNextBasicBlock(at))
      map_put(&unit->labels, (uintptr_t)at, ++address);
  }
  return map_get(&unit->labels, (uintptr_t)block);
}

struct value symbol_text(struct unit *unit, const char *text) {
  uint32_t index = symbol_add_global(unit, strlen(text) + 1, 1, unit->program->sites.at[0]);
  unit->program->globals.at[index].bytes = (uint8_t *)xstrdup(text);
  return symbol_global_pointer(unit, index, 0);
}

static void free_vector(symbol_vector *symbols) {
  VECTOR_EACH (symbol, *symbols)
    VECTOR_FREE(symbol->names);
  VECTOR_FREE(*symbols);
}

void symbols_free(struct unit *unit) {
  free_vector(&unit->function_symbols);
  free_vector(&unit->global_symbols);
  VECTOR_FREE(unit->root.names);
  VECTOR_FREE(unit->initializers);
  map_free(&unit->functions);
  map_free(&unit->globals);
  map_free(&unit->thread_locals);
  map_free(&unit->places);
  map_free(&unit->labels);
}
