// Lowers the few kinds of inline assembly that portable C code uses: barriers and hints, cpuid,
// rdtsc and byte swaps. Anything else ends the path as unsupported.
#include "frontends/llvm/lower/builder.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

enum effect { NO_EFFECT, CPUID, HAS_CPUID, RDTSC, SWAP_BYTES, TRAP, SAVES_RBX, UNKNOWN };

// Patterns for statements, in lower case and without spaces.
static const struct {
  const char *pattern;
  enum effect effect;
} statements[] = {
    {"", NO_EFFECT},
    {"#*", NO_EFFECT},
    {"/\\**\\*/", NO_EFFECT},
    {"nop", NO_EFFECT},
    {"rep", NO_EFFECT},
    {"repnop", NO_EFFECT},
    {"pause", NO_EFFECT},
    {"[lms]fence", NO_EFFECT},
    {"lock", NO_EFFECT},
    {"prefetch*", NO_EFFECT},
    {".p2align*", NO_EFFECT},
    {"*add[lq]$$0,*(%[er]sp)", NO_EFFECT},
    {"*or[lq]$$0,*(%[er]sp)", NO_EFFECT},
    {"cpuid", CPUID},
    {"rdtsc", RDTSC},
    {"rdtscp", RDTSC},
    {"bswap*$*", SWAP_BYTES},
    {"ro[lr]w$$8,$*", SWAP_BYTES},
    {"ud2", TRAP},
    {"int3", TRAP},
    {"int$$3", TRAP},
    {"xchg*[er]bx*", SAVES_RBX},
    {"mov*[er]bx*", SAVES_RBX},
    {"push*%[er]bx", SAVES_RBX},
    {"pop*%[er]bx", SAVES_RBX},
};

static enum effect statement_effect(const char *text, size_t length) {
  char *plain = xcalloc(length + 1, 1), *end = plain;
  bool is_other_dialect = false; // "$(a$|b$)" is a in AT&T's syntax, and b in Intel's
  for (size_t i = 0; i < length; i++)
    if (text[i] == '$' && i + 1 < length && strchr("(|)", text[i + 1]))
      is_other_dialect = text[++i] == '|';
    else if (!is_other_dialect && !isspace((unsigned char)text[i]))
      *end++ = (char)tolower((unsigned char)text[i]);
  size_t i = 0;
  while (i < COUNT_OF(statements) && fnmatch(statements[i].pattern, plain, 0) != 0)
    i++;
  free(plain);
  return i < COUNT_OF(statements) ? statements[i].effect : UNKNOWN;
}

static enum effect effect_of(const char *text) {
  if (strstr(text, "pushf") && strstr(text, "0x00200000"))
    return HAS_CPUID; // <cpuid.h> for 32-bit x86 tries to flip this bit of the flags
  enum effect whole = NO_EFFECT;
  bool saves_rbx = false;
  for (size_t length; *text; text += length + (text[length] != 0)) {
    length = strcspn(text, ";\n");
    enum effect effect = statement_effect(text, length);
    if (effect == SAVES_RBX)
      saves_rbx = true;
    else if (effect != NO_EFFECT)
      whole = whole == NO_EFFECT ? effect : UNKNOWN;
  }
  return saves_rbx && whole != CPUID ? UNKNOWN : whole;
}

enum { EAX, EBX, ECX, EDX, EDX_EAX, ANY_REGISTER };
enum { MAX_OUTPUTS = 32, NO_INPUT = -1 };

// The statement's results, and which arguments go in through the same registers.
struct binding {
  unsigned output_count;
  int output_register[MAX_OUTPUTS], output_input[MAX_OUTPUTS];
  int register_input[ANY_REGISTER + 1];
  bool writes_memory;
  // The arguments that are the address of an output, and the input that is tied to that output.
  unsigned copy_count;
  struct {
    unsigned to, from;
  } copies[MAX_OUTPUTS];
};

static int register_named(const char *constraint) {
  static const char *const names[] = {"{ax}", "{bx}", "{cx}", "{dx}", "A"};
  int which = 0;
  while (which < ANY_REGISTER && strncmp(constraint, names[which], strlen(names[which])) != 0)
    which++;
  return which;
}

static struct binding bind(const char *constraints) {
  struct binding binding = {0};
  int argument = 0, result_of[MAX_OUTPUTS] = {0}, address_of[MAX_OUTPUTS] = {0}, outputs = 0;
  memset(binding.register_input, NO_INPUT, sizeof binding.register_input);
  for (const char *at = constraints; *at && *at != '~'; at += strcspn(at, ","), at += *at == ',') {
    if (*at == '=' && outputs < MAX_OUTPUTS) {
      bool indirect = at[1] == '*';
      binding.writes_memory |= indirect;
      address_of[outputs] = argument;
      argument += indirect;
      result_of[outputs++] = indirect ? NO_INPUT : (int)binding.output_count;
      if (!indirect) {
        binding.output_input[binding.output_count] = NO_INPUT;
        binding.output_register[binding.output_count++] = register_named(at + strspn(at, "=&"));
      }
      continue;
    }
    unsigned long tied = isdigit((unsigned char)*at) ? strtoul(at, NULL, 10) : MAX_OUTPUTS;
    int result = tied < (unsigned long)outputs ? result_of[tied] : NO_INPUT;
    if (result != NO_INPUT)
      binding.output_input[result] = argument;
    else if (tied < (unsigned long)outputs && binding.copy_count < MAX_OUTPUTS) {
      binding.copies[binding.copy_count].to = (unsigned)address_of[tied];
      binding.copies[binding.copy_count++].from = (unsigned)argument;
    }
    binding
        .register_input[result == NO_INPUT ? register_named(at) : binding.output_register[result]] =
        argument;
    argument++;
  }
  return binding;
}

// The argument as a value of the width; 0 if there is none.
static operand argument_or_zero(struct builder *builder, int argument, unsigned width) {
  if (argument == NO_INPUT)
    return program_integer(builder->program, width, 0);
  return emit_resize(&builder->emitter, input(builder, (unsigned)argument, 0),
                     input_width(builder, (unsigned)argument), width, false);
}

static void lower_cpuid(struct builder *builder, const struct binding *binding,
                        const struct leaves *results) {
  struct unit *unit = builder->unit;
  mark_unpredictable(builder, UNPREDICTABLE_PROCESSOR);
  operand mark = emit_compute(&builder->emitter, (struct instruction){.op = OP_STACK_SAVE});
  operand out =
      stack_object(builder, program_integer(unit->program, 32, 16), 4, unit->program->sites.at[0]);
  operand leaf = argument_or_zero(builder, binding->register_input[EAX], 32);
  operand subleaf = argument_or_zero(builder, binding->register_input[ECX], 32);
  emit_pass(&builder->emitter, leaf, 32);
  emit_pass(&builder->emitter, subleaf, 32);
  emit_pass(&builder->emitter, out, unit->pointer_width);
  call_runtime(builder, "__tine_cpuid", 0);
  for (uint32_t i = 0; i < results->count; i++) {
    int64_t which = binding->output_register[i] <= EDX ? binding->output_register[i] : EBX;
    finish(builder, i,
           emit_resize(&builder->emitter, load_at(builder, 32, out, 4 * which), 32,
                       results->at[i].width, false));
  }
  emit(&builder->emitter, (struct instruction){.op = OP_STACK_RESTORE, .a = mark});
}

static void lower_rdtsc(struct builder *builder, const struct binding *binding,
                        const struct leaves *results) {
  mark_unpredictable(builder, UNPREDICTABLE_CLOCK);
  operand ticks = call_runtime(builder, "__tine_rdtsc", 64);
  for (uint32_t i = 0; i < results->count; i++) {
    int which = binding->output_register[i];
    operand part = emit_with(&builder->emitter, OP_LSHR, 64, ticks, which == EDX ? 32 : 0);
    part = emit_with(&builder->emitter, OP_AND, 64, part,
                     which == EDX_EAX ? UINT64_MAX
                     : which == ECX   ? 0
                                      : UINT32_MAX);
    finish(builder, i, emit_resize(&builder->emitter, part, 64, results->at[i].width, false));
  }
}

// Each result is the argument in its register, or that with its bytes swapped. False if one has
// none.
static bool lower_in_place(struct builder *builder, const struct binding *binding,
                           const struct leaves *results, bool swaps) {
  for (uint32_t i = 0; i < results->count; i++) {
    unsigned width = results->at[i].width;
    if (binding->output_input[i] == NO_INPUT || (swaps && (results->count > 1 || width % 16)))
      return false;
    operand value = argument_or_zero(builder, binding->output_input[i], width);
    finish(builder, i, swaps ? swap_bytes(builder, value, width) : value);
  }
  for (unsigned i = 0; i < binding->copy_count; i++) {
    unsigned to = binding->copies[i].to, from = binding->copies[i].from;
    LLVMAttributeRef element = attribute_of(builder->current, to, "elementtype");
    unsigned width = element ? type_width(builder->unit, LLVMGetTypeAttributeValue(element)) : 0;
    LLVMValueRef value = LLVMGetOperand(builder->current, from);
    if (width && width != input_width(builder, from))
      store_at(builder, width, input(builder, to, 0), 0,
               argument_or_zero(builder, (int)from, width));
    else
      store_value(builder, value, input(builder, to, 0), 0);
  }
  return true;
}

void lower_assembly(struct builder *builder, LLVMValueRef assembly) {
  size_t length;
  const char *text = LLVMGetInlineAsmAsmString(assembly, &length);
  struct binding binding = bind(LLVMGetInlineAsmConstraintString(assembly, &length));
  const struct leaves *results = type_leaves(builder->unit, LLVMTypeOf(builder->current));
  enum effect effect = effect_of(text);
  if (results->count != binding.output_count || (binding.writes_memory && effect != NO_EFFECT))
    effect = UNKNOWN;
  if (effect == CPUID)
    lower_cpuid(builder, &binding, results);
  else if (effect == HAS_CPUID && results->count == 1)
    finish(builder, 0, program_integer(builder->program, results->at[0].width, 1));
  else if (effect == RDTSC)
    lower_rdtsc(builder, &binding, results);
  else if (effect == TRAP)
    lower_intrinsic(builder, "trap");
  else if (effect == UNKNOWN || !lower_in_place(builder, &binding, results, effect == SWAP_BYTES))
    unit_unsupported(builder->unit, "the inline assembly \"%.*s\"", (int)strcspn(text, "\n"), text);
}
