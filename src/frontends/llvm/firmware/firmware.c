#include "frontends/llvm/firmware/firmware.h"

#include "base/text.h"
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/debug/demangle.h"
#include "frontends/llvm/firmware/target.h"

#include <errno.h>
#include <string.h>

#define INTERRUPT_ENTRY "__tine_interrupt_entry"

enum { FIRST_IRQ_VECTOR = 16 };
// Where the variables of a 32-bit program start: at 0x7800_0000, clear of the usual devices.
enum { FIRST_STATIC_SLOT = 0xe0000 };

// BASE:SIZE
static bool parse_device(const char *text, unsigned pointer_width, struct device *device) {
  char *end;
  errno = 0;
  device->address = strtoull(text, &end, 0);
  if (end == text || *end != ':' || strpbrk(text, "+- "))
    return false;
  device->size = strtoull(end + 1, &end, 0);
  unsigned shift = *end == 'K' || *end == 'k' ? 10 : *end == 'M' ? 20 : 0;
  uint64_t last = width_mask(pointer_width);
  if (errno || end[shift != 0] || device->size > last >> shift)
    return false;
  device->size <<= shift;
  return device->size && device->address <= last && device->size - 1 <= last - device->address;
}

static bool is_named(LLVMValueRef function, const char *name) {
  const char *own = LLVMGetValueName2(function, &(size_t){0});
  if (!name_is_mangled(own))
    return strcmp(own, name) == 0;
  char *plain = demangle(own);
  bool matches = text_starts_with(plain, name) && strchr("(", plain[strlen(name)]);
  free(plain);
  return matches || strcmp(own, name) == 0;
}

// It may be static.
static LLVMValueRef find_handler(struct unit *unit, const char *name, struct error *error) {
  LLVMValueRef found = linker_user_symbol(unit->linker, name);
  if (found && symbol_callee(unit, found))
    return symbol_callee(unit, found);
  found = NULL;
  VECTOR_EACH (module, unit->linker->users)
    for (LLVMValueRef at = LLVMGetFirstFunction(*module); at; at = LLVMGetNextFunction(at)) {
      if (LLVMIsDeclaration(at) || !is_named(at, name))
        continue;
      if (found && found != symbol_callee(unit, at)) {
        fail(error, "--interrupt: the program has several functions named '%s'", name);
        return NULL;
      }
      found = symbol_callee(unit, at);
    }
  if (!found)
    fail(error,
         "--interrupt: the program defines no function '%s'; the compiler leaves out a static "
         "one that nothing uses",
         name);
  return found;
}

static int number_in_vector_table(struct unit *unit, LLVMModuleRef module, LLVMValueRef handler) {
  for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at)) {
    LLVMValueRef table = LLVMGetInitializer(at);
    const char *section = LLVMGetSection(at);
    if (!table || !LLVMIsAConstantArray(table) || !section || !strcasestr(section, "vector"))
      continue;
    for (int i = 1; i < LLVMGetNumOperands(table) && i <= FIRST_IRQ_VECTOR + IRQ_MOST; i++)
      if (symbol_callee(unit, LLVMGetOperand(table, (unsigned)i)) == handler)
        return i - FIRST_IRQ_VECTOR;
  }
  return IRQ_UNKNOWN;
}

static LLVMValueRef node_part(LLVMValueRef node, int index) {
  return node && LLVMIsAMDNode(node) && index < LLVMGetNumOperands(node)
             ? LLVMGetOperand(node, (unsigned)index)
             : NULL;
}

// LLVM's C interface gives an enumerator's value only as text.
static int enumerator_value(LLVMValueRef enumerator) {
  char *text = LLVMPrintValueToString(enumerator);
  const char *value = strstr(text, "value: ");
  long number = value ? strtol(value + strlen("value: "), NULL, 10) : IRQ_UNKNOWN;
  LLVMDisposeMessage(text);
  return number >= IRQ_LEAST && number <= IRQ_MOST ? (int)number : IRQ_UNKNOWN;
}

static int number_in_enumeration(LLVMModuleRef module, const char *name) {
  enum { UNIT_ENUMERATIONS = 4 };
  unsigned count = LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu"), length;
  LLVMValueRef *units = (LLVMValueRef *)xcalloc(count + 1, sizeof *units), type, each;
  LLVMGetNamedMetadataOperands(module, "llvm.dbg.cu", units);
  int number = IRQ_UNKNOWN;
  for (unsigned unit = 0; unit < count; unit++)
    for (int i = 0; (type = node_part(node_part(units[unit], UNIT_ENUMERATIONS), i)); i++)
      for (int j = 0; (each = node_part(node_part(type, TYPE_ELEMENTS), j)); j++) {
        const char *own = node_part(each, 0) ? LLVMGetMDString(node_part(each, 0), &length) : NULL;
        if (own && length == strlen(name) && memcmp(own, name, length) == 0)
          number = enumerator_value(each);
      }
  free((void *)units);
  return number;
}

// CMSIS calls the handler of USART1_IRQn USART1_IRQHandler.
static int find_number(struct unit *unit, LLVMValueRef handler, const char *name) {
  if (FLAG_IS(name, "SysTick_Handler", "sys_tick_handler"))
    return IRQ_SYSTICK;
  if (FLAG_IS(name, "PendSV_Handler", "pend_sv_handler"))
    return IRQ_SYSTICK - 1;
  const char *suffix = strstr(name, "_IRQHandler");
  char *enumerator = xformat("%.*s_IRQn", (int)(suffix ? suffix - name : INT16_MAX), name);
  int number = IRQ_UNKNOWN;
  VECTOR_EACH (module, unit->linker->users) {
    if (number == IRQ_UNKNOWN)
      number = number_in_vector_table(unit, *module, handler);
    if (number == IRQ_UNKNOWN)
      number = number_in_enumeration(*module, enumerator);
  }
  free(enumerator);
  return number;
}

static LLVMValueRef read_handler(struct unit *unit, const char *text, int16_t *number,
                                 struct error *error) {
  const char *colon = text + front_handler_length(text);
  bool has_number = *colon;
  char *name = xformat("%.*s", (int)(colon - text), text);
  char *end = NULL;
  long given = has_number ? strtol(colon + 1, &end, 0) : 0;
  LLVMValueRef handler = NULL;
  if (has_number && (*end || end == colon + 1 || given < IRQ_LEAST || given > IRQ_MOST))
    fail(error, "--interrupt: '%s' is no interrupt number from %d to %d", colon + 1, IRQ_LEAST,
         IRQ_MOST);
  else
    handler = find_handler(unit, name, error);
  if (handler && LLVMCountParams(handler)) {
    fail(error, "--interrupt: %s takes arguments; name a function that calls it with them", name);
    handler = NULL;
  }
  if (handler)
    *number = (int16_t)(has_number ? given : find_number(unit, handler, name));
  free(name);
  return handler;
}

bool firmware_link(struct unit *unit, struct error *error) {
  const struct front_options *options = &unit->options;
  VECTOR_EACH (text, options->devices)
    if (!parse_device(*text, unit->pointer_width, &(struct device){0}))
      return fail(error, "--mmio: '%s' is not BASE:SIZE within %u bits, as 0x40011000:16 is", *text,
                  unit->pointer_width);
  if (options->interrupts.count >= MOST_INTERRUPTS)
    return fail(error, "--interrupt: at most %d handlers can be named", MOST_INTERRUPTS - 1);
  VECTOR_EACH (text, options->interrupts)
    if (!read_handler(unit, *text, &(int16_t){0}, error))
      return false;
  if (options->interrupts.count)
    linker_runtime_symbol(unit->linker, INTERRUPT_ENTRY);
  return true;
}

static void add_handler(struct unit *unit, const char *text) {
  struct firmware *firmware = &unit->program->firmware;
  struct interrupt_handler handler = {0};
  handler.function =
      symbol_function(unit, read_handler(unit, text, &handler.number, &(struct error){""}));
  VECTOR_EACH (earlier, firmware->handlers)
    if (earlier->function == handler.function)
      return;
  VECTOR_PUSH(firmware->handlers, handler);
}

void firmware_describe(struct unit *unit) {
  struct firmware *firmware = &unit->program->firmware;
  const char *triple = LLVMGetTarget(unit->linker->users.at[0]);
  firmware->is_foreign = unit->processor != PROCESSOR_X86;
  firmware->is_bare_metal = firmware->is_foreign && target_is_bare_metal(triple);
  firmware->is_cortex_m = target_is_cortex_m(triple);
  VECTOR_EACH (text, unit->options.devices) {
    VECTOR_PUSH(firmware->devices, (struct device){0});
    parse_device(*text, unit->pointer_width, &VECTOR_LAST(firmware->devices));
  }
  if (firmware_has_devices(firmware) && unit->pointer_width == 32)
    unit->program->static_slots = FIRST_STATIC_SLOT;
  if (!unit->options.interrupts.count)
    return;
  firmware->main = symbol_function(unit, symbol_callee(unit, unit->linker->main));
  firmware->interrupt_entry = symbol_runtime_function(unit, INTERRUPT_ENTRY);
  VECTOR_EACH (text, unit->options.interrupts)
    add_handler(unit, *text);
}
