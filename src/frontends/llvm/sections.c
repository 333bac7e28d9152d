#include "frontends/llvm/sections.h"

#include "base/text.h"
#include "frontends/llvm/machine/host.h"

#include <string.h>

#define TURN_METADATA "tine.library_turn"

enum { DEFAULT_PRIORITY = 65535 };

static const char *section_of(LLVMValueRef variable) {
  const char *section = LLVMIsDeclaration(variable) ? NULL : LLVMGetSection(variable);
  return section ? section : "";
}

void sections_set_library_turn(LLVMModuleRef module, unsigned turn) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMMetadataRef number =
      LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), turn, false));
  LLVMAddNamedMetadataOperand(
      module, TURN_METADATA,
      LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &number, 1)));
}

// The program's own modules come last.
static uint64_t turn_of(LLVMModuleRef module) {
  if (LLVMGetNamedMetadataNumOperands(module, TURN_METADATA) != 1)
    return UINT32_MAX;
  LLVMValueRef node, number;
  LLVMGetNamedMetadataOperands(module, TURN_METADATA, &node);
  if (LLVMGetMDNodeNumOperands(node) != 1)
    return UINT32_MAX;
  LLVMGetMDNodeOperands(node, &number);
  return number && LLVMIsAConstantInt(number) ? 1 + LLVMConstIntGetZExtValue(number) : UINT32_MAX;
}

// Where the entries of one array come from.
struct sources {
  const char *list, *section;
  const char *old_section;   // its entries and its priorities count backwards
  const char *early_section; // it comes before everything, even the libraries
  const char *start, *end;
};

static const struct sources arrays[] = {
    {"llvm.global_ctors", ".init_array", ".ctors", ".preinit_array", "__init_array_start",
     "__init_array_end"},
    {"llvm.global_dtors", ".fini_array", ".dtors", NULL, "__fini_array_start", "__fini_array_end"},
};

struct entry {
  uint64_t turn, priority, position;
  struct value function;
};

typedef VECTOR(struct entry) entry_vector;

// Whether the section is `name` or `name.PRIORITY`.
static bool read_section(const char *section, const char *name, bool counts_backwards,
                         uint64_t *priority) {
  if (!name || !text_starts_with(section, name))
    return false;
  const char *rest = section + strlen(name);
  *priority = DEFAULT_PRIORITY;
  if (!*rest)
    return true;
  if (*rest++ != '.')
    return false;
  if (!text_read_number(&rest, priority) || *priority > DEFAULT_PRIORITY)
    return false;
  *priority = counts_backwards ? DEFAULT_PRIORITY - *priority : *priority;
  return true;
}

static void add_entry(entry_vector *entries, uint64_t turn, uint64_t priority,
                      struct value function) {
  if (!value_is_term(function) && function.bits)
    VECTOR_PUSH(*entries, (struct entry){turn, priority, entries->count, function});
}

static void add_machine_entry(void *entries, uint64_t turn, uint64_t function) {
  add_entry(entries, turn, DEFAULT_PRIORITY, value_word(function));
}

static void add_variable(struct unit *unit, entry_vector *entries, LLVMValueRef variable,
                         uint64_t turn, uint64_t priority, bool backwards) {
  LLVMValueRef value = LLVMGetInitializer(variable);
  uint32_t count = type_leaves(unit, LLVMTypeOf(value))->count;
  for (uint32_t i = 0; i < count; i++)
    add_entry(entries, turn, priority, constant_leaf(unit, value, backwards ? count - 1 - i : i));
}

static void add_list(struct unit *unit, entry_vector *entries, LLVMValueRef list, uint64_t turn) {
  for (unsigned i = 0; list && i < type_element_count(LLVMTypeOf(list)); i++) {
    LLVMValueRef entry = LLVMGetAggregateElement(list, i);
    add_entry(entries, turn, LLVMConstIntGetZExtValue(LLVMGetAggregateElement(entry, 0)),
              constant_leaf(unit, LLVMGetAggregateElement(entry, 1), 0));
  }
}

static void add_module(struct unit *unit, entry_vector *entries, const struct sources *sources,
                       LLVMModuleRef module, uint64_t turn) {
  uint64_t priority;
  LLVMValueRef list = LLVMGetNamedGlobal(module, sources->list);
  for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
    if (at == list)
      add_list(unit, entries, LLVMGetInitializer(list), turn);
    else if (read_section(section_of(at), sources->section, false, &priority))
      add_variable(unit, entries, at, turn, priority, false);
    else if (read_section(section_of(at), sources->early_section, false, &priority))
      add_variable(unit, entries, at, 0, priority, false);
  for (LLVMValueRef at = LLVMGetLastGlobal(module); at; at = LLVMGetPreviousGlobal(at))
    if (read_section(section_of(at), sources->old_section, true, &priority))
      add_variable(unit, entries, at, turn, priority, true);
}

static int compare_entries(const void *first, const void *second) {
  const struct entry *a = first, *b = second;
  if (a->turn != b->turn)
    return a->turn < b->turn ? -1 : 1;
  if (a->priority != b->priority)
    return a->priority < b->priority ? -1 : 1;
  return a->position < b->position ? -1 : 1;
}

static void sort_entries(entry_vector *entries) {
  if (entries->count)
    qsort(entries->at, entries->count, sizeof *entries->at, compare_entries);
}

void sections_visit_initializers(struct unit *unit, LLVMModuleRef module,
                                 const struct library_visitor *visitor) {
  for (const struct sources *sources = arrays; sources < arrays + COUNT_OF(arrays); sources++) {
    entry_vector entries = {0};
    add_module(unit, &entries, sources, module, 1);
    sort_entries(&entries);
    VECTOR_EACH (entry, entries)
      visitor->initializer(visitor->context, !sources->early_section, entry->function);
    VECTOR_FREE(entries);
  }
}

// Destructors are in the same order as constructors, and run from the end.
static void link_array(struct unit *unit, const struct sources *sources) {
  entry_vector entries = {0};
  VECTOR_EACH (module, unit->linker->members)
    if (map_get(&unit->linker->is_library, (uintptr_t)*module))
      add_module(unit, &entries, sources, *module, 0);
  if (unit->machine && sources->early_section)
    add_entry(&entries, 0, 0,
              value_word(function_address(symbol_runtime_function(unit, MACHINE_RESOLVE))));
  if (unit->machine)
    machine_link_list_initializers(unit->machine, !sources->early_section, add_machine_entry,
                                   &entries);
  VECTOR_EACH (module, unit->linker->users)
    if (!linker_is_plugin(unit->linker, *module))
      add_module(unit, &entries, sources, *module, turn_of(*module));
  sort_entries(&entries);
  uint64_t step = unit->program->pointer_bytes;
  uint32_t array = symbol_add_global(unit, entries.count * step, step, unit->program->sites.at[0]);
  for (size_t i = 0; i < entries.count; i++)
    constant_store(unit, array, i * step, entries.at[i].function, unit->pointer_width);
  symbol_bind_name(unit, sources->start, array, 0);
  symbol_bind_name(unit, sources->end, array, entries.count * step);
  VECTOR_FREE(entries);
}

typedef VECTOR(LLVMValueRef) value_vector;

static value_vector variables_in(struct unit *unit, const char *section) {
  value_vector variables = {0};
  VECTOR_EACH (module, unit->linker->users)
    for (LLVMValueRef at = LLVMGetFirstGlobal(*module); at; at = LLVMGetNextGlobal(at))
      if (strcmp(section_of(at), section) == 0)
        VECTOR_PUSH(variables, at);
  return variables;
}

static uint64_t alignment_of(const struct unit *unit, LLVMValueRef variable) {
  unsigned alignment = LLVMGetAlignment(variable);
  return alignment ? alignment : LLVMPreferredAlignmentOfGlobal(unit->layout, variable);
}

// Each module's share of the section starts as aligned as its most aligned variable.
static uint64_t alignment_at(const struct unit *unit, const value_vector *variables, size_t index) {
  LLVMModuleRef module = LLVMGetGlobalParent(variables->at[index]);
  uint64_t alignment = alignment_of(unit, variables->at[index]);
  if (index && LLVMGetGlobalParent(variables->at[index - 1]) == module)
    return alignment;
  for (size_t i = index + 1;
       i < variables->count && LLVMGetGlobalParent(variables->at[i]) == module; i++)
    alignment = max_u64(alignment, alignment_of(unit, variables->at[i]));
  return alignment;
}

static void bind_end(struct unit *unit, const char *prefix, const char *section, uint32_t global,
                     uint64_t offset) {
  char *name = xformat("%s%s", prefix, section);
  symbol_bind_name(unit, name, global, offset);
  free(name);
}

// The variables become one object, so that a pointer may walk from each to the next.
static void link_section(struct unit *unit, const char *section) {
  value_vector variables = variables_in(unit, section);
  if (!variables.count)
    return;
  uint64_t *offsets = xcalloc(variables.count, sizeof *offsets), size = 0, most_alignment = 1;
  bool read_only = true;
  for (size_t i = 0; i < variables.count; i++) {
    uint64_t alignment = alignment_at(unit, &variables, i);
    most_alignment = max_u64(most_alignment, alignment);
    offsets[i] = (size + alignment - 1) & -alignment;
    size = offsets[i] + type_size(unit, LLVMGlobalGetValueType(variables.at[i]));
    read_only &= LLVMIsGlobalConstant(variables.at[i]) != 0;
  }
  struct site site = debug_global_site(unit, variables.at[0]);
  site.name = ""; // AddressSanitizer guards no such variable either
  site.layout = "";
  uint32_t global = symbol_add_global(unit, size, most_alignment, site);
  unit->program->globals.at[global].read_only = read_only;
  for (size_t i = 0; i < variables.count; i++)
    symbol_place_variable(unit, variables.at[i], global, offsets[i]);
  bind_end(unit, "__start_", section, global, 0);
  bind_end(unit, "__stop_", section, global, size);
  free(offsets);
  VECTOR_FREE(variables);
}

// The section whose start or stop the declaration names, or NULL.
static const char *section_marked_by(struct unit *unit, LLVMValueRef declaration) {
  size_t length;
  const char *name = LLVMGetValueName2(declaration, &length);
  if (!text_starts_with(name, "__start_") && !text_starts_with(name, "__stop_"))
    return NULL;
  const char *section = strchr(name + strlen("__"), '_') + 1;
  return *section ? names_intern(&unit->program->names, section) : NULL;
}

void sections_link(struct unit *unit) {
  struct map linked = {0};
  VECTOR_EACH (module, unit->linker->users)
    for (LLVMValueRef at = LLVMGetFirstGlobal(*module); at; at = LLVMGetNextGlobal(at)) {
      const char *section = LLVMIsDeclaration(at) ? section_marked_by(unit, at) : NULL;
      if (section && !(*map_slot(&linked, (uintptr_t)section))++)
        link_section(unit, section);
    }
  map_free(&linked);
  for (size_t i = 0; i < COUNT_OF(arrays); i++)
    link_array(unit, &arrays[i]);
}

bool sections_have_entries(LLVMModuleRef module) {
  for (size_t i = 0; i < COUNT_OF(arrays); i++)
    if (LLVMGetNamedGlobal(module, arrays[i].list))
      return true;
  for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at)) {
    const char *section = section_of(at);
    uint64_t priority;
    // Only a section whose name is an identifier has a start and a stop.
    if (*section && !strchr(section, '.'))
      return true;
    for (const struct sources *array = arrays; array < arrays + COUNT_OF(arrays); array++)
      if (read_section(section, array->section, false, &priority) ||
          read_section(section, array->old_section, true, &priority) ||
          read_section(section, array->early_section, false, &priority))
        return true;
  }
  return false;
}
