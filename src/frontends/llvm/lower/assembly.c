// Lowers inline assembly. Barriers and hints, which are most of it, only pass their tied operands
// on. The rest is assembled and lifted; see frontends/llvm/machine/fragments.h.
#include "frontends/llvm/machine/fragments.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

// Patterns for statements, in lower case and without spaces.
static const char *const hints[] = {"",
                                    "#*",
                                    "/\\**\\*/",
                                    "nop",
                                    "rep",
                                    "repnop",
                                    "pause",
                                    "[lms]fence",
                                    "lock",
                                    "prefetch*",
                                    ".p2align*",
                                    "*add[lq]$$0,*(%[er]sp)",
                                    "*or[lq]$$0,*(%[er]sp)"};

static bool is_hint(const char *text, size_t length) {
  char *plain = xcalloc(length + 1, 1), *end = plain;
  for (size_t i = 0; i < length; i++)
    if (!isspace((unsigned char)text[i]))
      *end++ = (char)tolower((unsigned char)text[i]);
  size_t i = 0;
  while (i < COUNT_OF(hints) && fnmatch(hints[i], plain, 0) != 0)
    i++;
  free(plain);
  return i < COUNT_OF(hints);
}

bool assembly_is_empty(LLVMValueRef assembly) {
  const char *text = LLVMGetInlineAsmAsmString(assembly, &(size_t){0});
  for (size_t length; *text; text += length + (text[length] != 0)) {
    length = strcspn(text, ";\n");
    if (!is_hint(text, length))
      return false;
  }
  return true;
}

void assembly_list_needs(const char *text, string_vector *functions) {
  static const struct {
    const char *mnemonic, *function;
  } needs[] = {{"", "__x86_cpuid"},
               {"", "__x86_mxcsr"}, // with the rest of their files
               {"syscall", FRAGMENT_SYSTEM_CALL},
               {"vfm", "__x86_fused_64"},
               {"vfnm", "__x86_fused_64"},
               {"aes", "__x86_aes"},
               {".byte", "__x86_aes"},
               {"mxcsr", "fesetround"},
               {"fldcw", "fesetround"},
               {"fnclex", "fesetround"}};
  for (size_t i = 0; i < COUNT_OF(needs); i++)
    if (strcasestr(text, needs[i].mnemonic))
      VECTOR_PUSH(*functions, needs[i].function);
}

void assembly_list_module_needs(LLVMModuleRef module, string_vector *functions) {
  LLVMValueRef unread = LLVMGetFirstFunction(module);
  while (unread && (LLVMIsDeclaration(unread) || LLVMGetFirstBasicBlock(unread)))
    unread = LLVMGetNextFunction(unread);
  if (unread)
    assembly_list_needs("", functions);
  MODULE_EACH_INSTRUCTION (at, module)
    if (instruction_calls(at) && LLVMIsAInlineAsm(LLVMGetCalledValue(at)) &&
        !assembly_is_empty(LLVMGetCalledValue(at)))
      assembly_list_needs(LLVMGetInlineAsmAsmString(LLVMGetCalledValue(at), &(size_t){0}),
                          functions);
}

// An output is the call's result with that number or, if it is indirect, lies where the argument
// with that number points.
struct output {
  bool is_indirect, is_tied;
  unsigned number;
};

static void pass_on(struct builder *builder, struct output output, unsigned argument,
                    uint32_t leaf) {
  LLVMValueRef call = builder->current, value = LLVMGetOperand(call, argument);
  LLVMAttributeRef element =
      output.is_indirect ? attribute_of(call, output.number, "elementtype") : NULL;
  LLVMTypeRef type = element              ? LLVMGetTypeAttributeValue(element)
                     : output.is_indirect ? LLVMTypeOf(value)
                                          : wrapper_result_type(call, output.number);
  unsigned from = input_width(builder, argument), to = type_width(builder->unit, type);
  if (output.is_indirect && (!to || to == from)) {
    store_value(builder, value, input(builder, output.number, 0), 0);
    return;
  }
  for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
    operand resized =
        emit_resize(&builder->emitter, input(builder, argument, lane), from, to, false);
    if (output.is_indirect)
      store_at(builder, to, input(builder, output.number, 0), lane * to / 8, resized);
    else
      finish(builder, leaf + lane, resized);
  }
}

static uint32_t first_leaf(LLVMValueRef call, struct output output) {
  uint32_t leaf = 0;
  for (unsigned i = 0; !output.is_indirect && i < output.number; i++)
    leaf += type_lanes(wrapper_result_type(call, i));
  return leaf;
}

// False if a result is tied to no input.
static bool lower_empty(struct builder *builder, const char *constraints) {
  VECTOR(struct output) outputs = {0};
  unsigned argument = 0, results = 0;
  for (const char *at = constraints; *at && *at != '~' && *at != '!';
       at += strcspn(at, ","), at += *at == ',') {
    if (*at == '=') {
      bool is_indirect = at[1] == '*';
      VECTOR_PUSH(outputs,
                  (struct output){is_indirect, false, is_indirect ? argument++ : results++});
      continue;
    }
    unsigned long tied = isdigit((unsigned char)*at) ? strtoul(at, NULL, 10) : outputs.count;
    if (tied < outputs.count) {
      outputs.at[tied].is_tied = true;
      pass_on(builder, outputs.at[tied], argument, first_leaf(builder->current, outputs.at[tied]));
    }
    argument++;
  }
  bool are_tied = true;
  VECTOR_EACH (output, outputs)
    are_tied &= output->is_indirect || output->is_tied;
  VECTOR_FREE(outputs);
  return are_tied;
}

// <cpuid.h> for 32-bit x86 tries to flip a bit of the flags that the lifter does not keep.
static bool asks_for_cpuid(const struct builder *builder, const char *text) {
  return strstr(text, "pushf") && strstr(text, "0x00200000") &&
         LLVMGetTypeKind(LLVMTypeOf(builder->current)) == LLVMIntegerTypeKind;
}

operand lower_assembly(struct builder *builder, LLVMValueRef assembly) {
  const char *text = LLVMGetInlineAsmAsmString(assembly, &(size_t){0});
  operand exit = program_integer(builder->program, 32, 0);
  const char *first = text + strspn(text, " \t\n");
  char *what =
      xformat("the inline assembly \"%.*s\"", (int)min_u64(strcspn(first, "\n"), 60), first);
  if (asks_for_cpuid(builder, text))
    finish(builder, 0, program_integer(builder->program, 32, 1));
  else if (!assembly_is_empty(assembly))
    exit = lower_fragment(builder, what);
  else if (!lower_empty(builder, LLVMGetInlineAsmConstraintString(assembly, &(size_t){0})))
    unit_unsupported(builder->unit, "%s, which does not set its output", what);
  free(what);
  return exit;
}
