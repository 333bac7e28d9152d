#include "frontends/llvm/machine/host.h"

#include "frontends/llvm/debug/demangle.h"

// NULL if there is none.
static LLVMValueRef definition_of(struct unit *unit, const char *name, enum definer *definer) {
  LLVMValueRef users = linker_user_symbol(unit->linker, name);
  LLVMValueRef found = users ? users : linker_runtime_symbol(unit->linker, name);
  *definer = users ? DEFINED_BY_USER : found ? DEFINED_BY_RUNTIME : DEFINED_NOWHERE;
  while (found && LLVMIsAGlobalAlias(found) && LLVMIsAGlobalValue(LLVMAliasGetAliasee(found)))
    found = LLVMAliasGetAliasee(found);
  return found;
}

static enum definer look_up(void *context, const char *name, uint64_t *size) {
  enum definer definer;
  LLVMValueRef definition = definition_of(context, name, &definer);
  if (size)
    *size = LLVMIsAGlobalVariable(definition)
                ? type_size(context, LLVMGlobalGetValueType(definition))
                : 0;
  return definer;
}

static struct value address_of(void *context, const char *name, bool is_function, bool is_listed) {
  struct unit *unit = context;
  LLVMValueRef definition = definition_of(unit, name, &(enum definer){0});
  if (definition)
    return symbol_address(unit, definition);
  name = names_intern(unit->linker->names, name);
  uint32_t index = is_function ? symbol_undefined_function(unit, name)
                               : symbol_add_global(unit, PAGE_BYTES, 1,
                                                   (struct site){.name = name, .layout = ""});
  if (is_function && (!is_listed || is_setjmp(name)))
    symbol_at(unit, symbol_of_function(index))->undefined_name = NULL;
  if (is_function)
    return value_word(function_address(index));
  unit->program->globals.at[index].undefined = true;
  symbol_at(unit, symbol_of_global(index))->undefined_name = is_listed ? name : NULL;
  return symbol_global_pointer(unit, index, 0);
}

static void place(void *context, const char *name, uint32_t global, uint64_t offset) {
  LLVMValueRef definition = definition_of(context, name, &(enum definer){0});
  if (LLVMIsAGlobalVariable(definition))
    symbol_place_variable(context, definition, global, offset);
  else
    symbol_bind_name(context, name, global, offset);
}

static void describe(void *context, uint32_t function, struct prototype *prototype) {
  struct unit *unit = context;
  const char *name = unit->program->functions.at[function].name;
  LLVMValueRef definition = unit->function_symbols.at[function].definition;
  if (definition)
    prototype_of(unit, definition, prototype);
  prototype->is_setjmp = !definition && is_setjmp(name);
  prototype->saves_signal_mask = prototype->is_setjmp && strstr(name, "sig");
}

struct machine_host host_of(struct unit *unit) {
  return (struct machine_host){unit, look_up, address_of, place, describe, demangle};
}

static const char *machine_entry(const struct unit *unit) {
  const char *entry = front_entry(&unit->options);
  bool is_programs = !unit->options.entry && machine_code_has_program(unit->machine_code);
  return !is_programs && machine_code_defines(unit->machine_code, entry) ? entry : NULL;
}

LLVMValueRef host_main(struct unit *unit) {
  return machine_entry(unit) || (strcmp(front_entry(&unit->options), "main") == 0 &&
                                 machine_code_has_program(unit->machine_code))
             ? linker_runtime_symbol(unit->linker, "__x86_main")
             : NULL;
}

void host_prepare(struct unit *unit) {
  struct machine_host host = host_of(unit);
  machine_code_prepare(unit->machine_code, &host);
}

void host_link(struct unit *unit) {
  uint32_t first = (uint32_t)unit->program->globals.count;
  unit->machine =
      machine_link_new(unit->machine_code, unit->program, host_of(unit), machine_entry(unit));
  map_put(&unit->thread_locals, machine_link_thread_origin(unit->machine), true);
  for (uint32_t i = first; i < unit->program->globals.count; i++)
    symbol_global_pointer(unit, i, 0);
}
