// Statements are lowered one by one, on values of a register's width.
#include "frontends/llvm/firmware/assembly.h"

#include "base/text.h"
#include "frontends/llvm/compiler/flags.h"

#include <ctype.h>
#include <string.h>

enum { MOST_OPERANDS = 16, MACHINE_REGISTERS = 32, MOST_WORDS = 5, WORD_BYTES = 32 };

struct statement {
  char words[MOST_WORDS][WORD_BYTES]; // in lower case; the mnemonic is first
  unsigned count;
};

struct assembler {
  struct builder *builder;
  unsigned width;
  // $0 and the rest, and then the registers that the text names. A memory operand is its address.
  struct slot {
    bool is_set;
    operand value;
  } slots[MOST_OPERANDS + MACHINE_REGISTERS];
  bool has_failed;
};

static operand number(struct assembler *assembler, uint64_t value) {
  return program_integer(assembler->builder->program, assembler->width,
                         value & width_mask(assembler->width));
}

static operand resize(struct builder *builder, operand value, unsigned from, unsigned to) {
  return emit_resize(&builder->emitter, value, from, to, false);
}

// NULL unless it is an operand or a general register, which may be in brackets.
static struct slot *slot_named(struct assembler *assembler, const char *word) {
  word += strspn(word, "[(");
  bool is_operand = *word == '$';
  const char *digits = word + (is_operand ? strspn(word, "${") : !!strchr("rxwt", *word));
  if (digits == word || !*word || !isdigit((unsigned char)*digits))
    return NULL;
  unsigned long index = strtoul(digits, NULL, 10);
  return index < (is_operand ? MOST_OPERANDS : MACHINE_REGISTERS)
             ? &assembler->slots[index + (is_operand ? 0 : MOST_OPERANDS)]
             : NULL;
}

static operand get(struct assembler *assembler, const char *word) {
  if (FLAG_IS(word, "zero", "xzr", "wzr") ||
      (FLAG_IS(word, "x0") && assembler->builder->unit->processor == PROCESSOR_RISCV))
    return number(assembler, 0);
  word += *word == '#';
  const struct slot *slot = slot_named(assembler, word);
  if (slot && slot->is_set)
    return slot->value;
  char *end;
  uint64_t value = strtoull(word, &end, 0);
  assembler->has_failed |= end == word || *end;
  return number(assembler, value);
}

static void put(struct assembler *assembler, const char *word, operand value) {
  struct slot *slot = slot_named(assembler, word);
  if (slot)
    *slot = (struct slot){true, value};
  assembler->has_failed |= !slot && !FLAG_IS(word, "zero");
}

static operand call_for_result(struct builder *builder, const char *builtin, unsigned width) {
  return emit_builtin(&builder->emitter, builtin, width, NULL, 0);
}

// Returns what it held.
static operand change_register(struct assembler *assembler, enum system_register which,
                               operand cleared, operand set) {
  struct emitter *emitter = &assembler->builder->emitter;
  emit_pass(emitter, number(assembler, which), assembler->width);
  emit_pass(emitter, cleared, assembler->width);
  emit_pass(emitter, set, assembler->width);
  return call_for_result(assembler->builder, "system_register", assembler->width);
}

static operand change_bits(struct assembler *assembler, enum system_register which,
                           uint64_t cleared, uint64_t set) {
  return change_register(assembler, which, number(assembler, cleared), number(assembler, set));
}

// REGISTER_COUNT for one that has no bearing on interrupts.
static enum system_register register_named(const char *name) {
  return FLAG_IS(name, "primask")                   ? REGISTER_PRIMASK
         : FLAG_IS(name, "faultmask")               ? REGISTER_FAULTMASK
         : FLAG_IS(name, "basepri", "basepri_max")  ? REGISTER_BASEPRI
         : FLAG_IS(name, "control")                 ? REGISTER_CONTROL
         : FLAG_IS(name, "ipsr", "xpsr")            ? REGISTER_IPSR
         : FLAG_IS(name, "cpsr", "cpsr_*c*")        ? REGISTER_CPSR
         : FLAG_IS(name, "daif")                    ? REGISTER_DAIF
         : FLAG_IS(name, "mstatus", "0x300", "768") ? REGISTER_MSTATUS
         : FLAG_IS(name, "mie", "0x304", "772")     ? REGISTER_MIE
         : FLAG_IS(name, "sstatus", "0x100", "256") ? REGISTER_SSTATUS
                                                    : REGISTER_COUNT;
}

static operand read_register(struct assembler *assembler, const char *name) {
  enum system_register which = register_named(name);
  return which == REGISTER_COUNT
             ? call_for_result(assembler->builder, "read_register", assembler->width)
             : change_bits(assembler, which, 0, 0);
}

static void write_register(struct assembler *assembler, const char *name, operand value) {
  struct emitter *emitter = &assembler->builder->emitter;
  enum system_register which = register_named(name);
  unsigned width = assembler->width;
  if (FLAG_IS(name, "basepri_max")) { // it can only mask more, and 0 masks least
    operand old = read_register(assembler, name);
    operand masks_more =
        emit_binary(emitter, OP_ULT, width, emit_with(emitter, OP_SUB, width, value, 1),
                    emit_with(emitter, OP_SUB, width, old, 1));
    value = emit_select(emitter, width, masks_more, value, old);
  }
  if (FLAG_IS(name, "daifset", "daifclr") && operand_is_constant(value)) {
    uint64_t bits = assembler->builder->program->constants.at[operand_index(value)].bits
                    << DAIF_SHIFT;
    change_bits(assembler, REGISTER_DAIF, bits, FLAG_IS(name, "daifset") ? bits : 0);
  } else if (which != REGISTER_COUNT && which != REGISTER_IPSR) {
    change_register(assembler, which, number(assembler, UINT64_MAX), value);
  }
}

// cpsid and cpsie
static void change_state(struct assembler *assembler, bool disables, const char *flags) {
  bool is_cortex_m = assembler->builder->program->firmware.is_cortex_m;
  for (; *flags; flags++) {
    uint64_t bit = is_cortex_m ? 1 : *flags == 'i' ? CPSR_I : *flags == 'f' ? CPSR_F : 0;
    change_bits(assembler,
                !is_cortex_m    ? REGISTER_CPSR
                : *flags == 'i' ? REGISTER_PRIMASK
                                : REGISTER_FAULTMASK,
                bit, disables ? bit : 0);
  }
}

// The mnemonic is csrr, csr[wsc] or csrr[wsc], perhaps with an i after it.
static void lower_csr(struct assembler *assembler, const struct statement *statement) {
  const char(*words)[WORD_BYTES] = statement->words;
  bool reads = words[0][3] == 'r';
  char how = words[0][3 + reads];
  const char *name = words[1 + reads];
  char digits[WORD_BYTES];
  const struct slot *given = slot_named(assembler, name);
  if (given && given->is_set && operand_is_constant(given->value)) {
    snprintf(digits, sizeof digits, "%u",
             (unsigned)assembler->builder->program->constants.at[operand_index(given->value)].bits);
    name = digits;
  }
  enum system_register which = register_named(name);
  operand none = number(assembler, 0), value = how ? get(assembler, words[2 + reads]) : none;
  operand old = none;
  if (which != REGISTER_COUNT)
    old = change_register(assembler, which,
                          how == 'w'   ? number(assembler, UINT64_MAX)
                          : how == 'c' ? value
                                       : none,
                          how == 'c' ? none : value);
  else if (reads && !FLAG_IS(words[1], "zero"))
    old = read_register(assembler, name);
  if (reads)
    put(assembler, words[1], old);
}

static void mark_volatile(struct builder *builder, enum atomicity atomicity) {
  VECTOR_LAST(builder->program->code).flags |= FLAG_VOLATILE;
  VECTOR_LAST(builder->program->code).extra = (uint16_t)atomicity;
}

static operand load_exclusive(struct assembler *assembler, operand address, unsigned width) {
  change_bits(assembler, REGISTER_MONITOR, 1, 1);
  operand value = load_at(assembler->builder, width, address, 0);
  mark_volatile(assembler->builder, ATOMIC_READ);
  return resize(assembler->builder, value, width, assembler->width);
}

// It fails, and gives 1, if an interrupt has come since the load.
static operand store_exclusive(struct assembler *assembler, operand address, unsigned width,
                               operand value) {
  struct builder *builder = assembler->builder;
  struct emitter *emitter = &builder->emitter;
  operand is_held = change_bits(assembler, REGISTER_MONITOR, 1, 0);
  operand old = load_at(builder, width, address, 0);
  mark_volatile(builder, ATOMIC_UPDATE);
  store_at(builder, width, address, 0,
           emit_select(emitter, width, resize(builder, is_held, assembler->width, 1),
                       resize(builder, value, assembler->width, width), old));
  mark_volatile(builder, ATOMIC_REST);
  return emit_with(emitter, OP_XOR, assembler->width, is_held, 1);
}

static unsigned access_width(const char *mnemonic) {
  return FLAG_IS(mnemonic, "*b") ? 8 : FLAG_IS(mnemonic, "*h") ? 16 : 32;
}

static operand reverse_bits(struct assembler *assembler, operand value, unsigned group,
                            unsigned within) {
  struct emitter *emitter = &assembler->builder->emitter;
  for (unsigned step = group; step < within; step *= 2) {
    uint64_t low = UINT32_MAX / (((uint64_t)1 << step) + 1);
    operand up = emit_with(emitter, OP_SHL, 32, emit_with(emitter, OP_AND, 32, value, low), step);
    operand down =
        emit_with(emitter, OP_AND, 32, emit_with(emitter, OP_LSHR, 32, value, step), low);
    value = emit_binary(emitter, OP_OR, 32, up, down);
  }
  return value;
}

// Those of 32-bit ARM alone.
static bool lower_arm_statement(struct assembler *assembler, const struct statement *statement) {
  const char(*words)[WORD_BYTES] = statement->words, *mnemonic = words[0];
  if (FLAG_IS(mnemonic, "cpsi[de]"))
    change_state(assembler, mnemonic[4] == 'd', words[1]);
  else if (FLAG_IS(mnemonic, "clrex"))
    change_bits(assembler, REGISTER_MONITOR, 1, 0);
  else if (FLAG_IS(mnemonic, "ld[ra]ex", "ld[ra]ex[bh]") && statement->count == 3)
    put(assembler, words[1],
        load_exclusive(assembler, get(assembler, words[2]), access_width(mnemonic)));
  else if (FLAG_IS(mnemonic, "st[rl]ex", "st[rl]ex[bh]") && statement->count == 4)
    put(assembler, words[1],
        store_exclusive(assembler, get(assembler, words[3]), access_width(mnemonic),
                        get(assembler, words[2])));
  else if (FLAG_IS(mnemonic, "rev", "rev16", "rbit"))
    put(assembler, words[1],
        reverse_bits(assembler, get(assembler, words[2]), FLAG_IS(mnemonic, "rbit") ? 1 : 8,
                     FLAG_IS(mnemonic, "rev16") ? 16 : 32));
  else if (FLAG_IS(mnemonic, "clz"))
    put(assembler, words[1],
        emit_with(&assembler->builder->emitter, OP_LEADING_ZEROS, 32, get(assembler, words[2]), 0));
  else
    return false;
  return true;
}

static void lower_logic(struct assembler *assembler, const struct statement *statement) {
  const char(*words)[WORD_BYTES] = statement->words, *mnemonic = words[0];
  struct emitter *emitter = &assembler->builder->emitter;
  operand left = get(assembler, words[statement->count - 2]);
  operand right = get(assembler, words[statement->count - 1]);
  if (FLAG_IS(mnemonic, "bic"))
    right = emit_binary(emitter, OP_XOR, assembler->width, right, number(assembler, UINT64_MAX));
  enum opcode op = *mnemonic == 'o' ? OP_OR : strchr("ex", *mnemonic) ? OP_XOR : OP_AND;
  put(assembler, words[1], emit_binary(emitter, op, assembler->width, left, right));
}

static bool lower_statement(struct assembler *assembler, const struct statement *statement) {
  const char(*words)[WORD_BYTES] = statement->words, *mnemonic = words[0];
  unsigned count = statement->count;
  if (!count || FLAG_IS(mnemonic, "nop", "dmb", "dsb", "isb", "sev", "sevl", "yield", "csdb",
                        "pause", "fence", "fence.i", "fence.tso", ".syntax", ".option", ".align"))
    return true;
  if (FLAG_IS(mnemonic, "wfi", "wfe"))
    call_builtin(assembler->builder, "sleep");
  else if (FLAG_IS(mnemonic, "bkpt", "brk", "udf", "ebreak", "unimp"))
    lower_intrinsic(assembler->builder, "trap");
  else if (FLAG_IS(mnemonic, "mrs") && count == 3)
    put(assembler, words[1], read_register(assembler, words[2]));
  else if (FLAG_IS(mnemonic, "msr") && count == 3)
    write_register(assembler, words[1], get(assembler, words[2]));
  else if (count == 3 ? FLAG_IS(mnemonic, "csrr", "csr[wsc]", "csr[wsc]i")
                      : count == 4 && FLAG_IS(mnemonic, "csrr[wsc]", "csrr[wsc]i"))
    lower_csr(assembler, statement);
  else if (FLAG_IS(mnemonic, "rdcycle*", "rdtime*", "rdinstret*") && count == 2)
    put(assembler, words[1], read_register(assembler, mnemonic));
  else if (FLAG_IS(mnemonic, "mov", "movs", "mv", "li") && count == 3)
    put(assembler, words[1], get(assembler, words[2]));
  else if (FLAG_IS(mnemonic, "orr", "or", "ori", "and", "andi", "bic", "eor", "xor", "xori") &&
           (count == 3 || count == 4))
    lower_logic(assembler, statement);
  else
    return assembler->builder->unit->processor == PROCESSOR_ARM &&
           lower_arm_statement(assembler, statement);
  return true;
}

// Returns the text after it. A statement that does not fit has a mnemonic that nothing matches.
static const char *read_statement(const char *text, struct statement *statement) {
  static const char separators[] = " \t\r,";
  *statement = (struct statement){0};
  const char *end = text + strcspn(text, ";\n");
  for (size_t length; (text += strspn(text, separators)) < end; text += length) {
    length = min_u64(strcspn(text, separators), (size_t)(end - text));
    if (*text == '@' || text_starts_with(text, "//") || text_starts_with(text, "# "))
      break;
    if (statement->count == MOST_WORDS || length >= WORD_BYTES) {
      *statement->words[0] = '?';
      statement->count += !statement->count;
      break;
    }
    char *word = statement->words[statement->count++];
    for (size_t i = 0; i < length; i++)
      word[i] = (char)tolower((unsigned char)text[i]);
  }
  return end + (*end != 0);
}

// Gives each input its slot, and lists the slots of the results.
static void bind_operands(struct assembler *assembler, const char *constraints,
                          u32_vector *results) {
  struct builder *builder = assembler->builder;
  unsigned index = 0, argument = 0;
  for (const char *at = constraints; *at && *at != '~';
       at += strcspn(at, ","), at += *at == ',', index++) {
    if (index >= MOST_OPERANDS) {
      assembler->has_failed = true;
    } else if (*at == '=' && at[1] != '*') {
      VECTOR_PUSH(*results, index);
    } else {
      unsigned slot = isdigit((unsigned char)*at) ? strtoul(at, NULL, 10) % MOST_OPERANDS : index;
      operand value = input(builder, argument, 0);
      unsigned width = input_width(builder, argument++);
      assembler->has_failed |= width > assembler->width;
      if (width < assembler->width && !operand_is_constant(value))
        value = resize(builder, value, width, assembler->width);
      assembler->slots[index] = assembler->slots[slot] = (struct slot){true, value};
    }
  }
}

// The rest of x86's assembly is lower/assembly.c's.
static bool lower_x86(struct assembler *assembler, const char *text) {
  struct statement first, second;
  if (!firmware_needs_engine(&assembler->builder->program->firmware) ||
      *read_statement(read_statement(text, &first), &second) ||
      !FLAG_IS(first.words[0], "cli", "sti", "hlt") || !FLAG_IS(second.words[0], "", "hlt"))
    return false;
  if (!FLAG_IS(first.words[0], "hlt"))
    change_bits(assembler, REGISTER_PRIMASK, 1, FLAG_IS(first.words[0], "cli"));
  if (FLAG_IS(first.words[0], "hlt") || second.count)
    call_builtin(assembler->builder, "sleep");
  return true;
}

bool lower_firmware_assembly(struct builder *builder, LLVMValueRef assembly) {
  size_t length;
  const char *text = LLVMGetInlineAsmAsmString(assembly, &length);
  struct assembler assembler = {.builder = builder, .width = builder->unit->pointer_width};
  if (builder->unit->processor == PROCESSOR_X86)
    return lower_x86(&assembler, text);
  if (builder->in_runtime)
    return false;
  u32_vector results = {0};
  bind_operands(&assembler, LLVMGetInlineAsmConstraintString(assembly, &length), &results);
  struct statement statement = {0};
  for (const char *rest = text; *rest && !assembler.has_failed;) {
    rest = read_statement(rest, &statement);
    assembler.has_failed |= !lower_statement(&assembler, &statement);
  }
  const struct leaves *leaves = type_leaves(builder->unit, LLVMTypeOf(builder->current));
  assembler.has_failed |= leaves->count != results.count || !LLVMIsACallInst(builder->current);
  for (uint32_t i = 0; i < results.count && !assembler.has_failed; i++) {
    const struct slot *slot = &assembler.slots[results.at[i]];
    assembler.has_failed = !slot->is_set;
    if (slot->is_set) // a copy, since two results may be one value
      finish(builder, i,
             resize(builder,
                    emit_compute(&builder->emitter,
                                 (struct instruction){.op = OP_MOVE,
                                                      .width = (uint16_t)assembler.width,
                                                      .a = slot->value}),
                    assembler.width, leaves->at[i].width));
  }
  VECTOR_FREE(results);
  if (assembler.has_failed)
    unit_unsupported(builder->unit, "the inline assembly \"%.*s\"", (int)strcspn(text, "\n"), text);
  return true;
}

static void lower_register_intrinsic(struct assembler *assembler, bool writes) {
  struct builder *builder = assembler->builder;
  unsigned length;
  const char *text =
      LLVMGetMDString(LLVMGetOperand(LLVMGetOperand(builder->current, 0), 0), &length);
  char name[WORD_BYTES] = "";
  for (unsigned i = 0; i < min_u64(length, sizeof name - 1); i++)
    name[i] = (char)tolower((unsigned char)text[i]);
  if (writes)
    write_register(
        assembler, name,
        resize(builder, input(builder, 1, 0), input_width(builder, 1), assembler->width));
  else
    finish(builder, 0,
           resize(builder, read_register(assembler, name), assembler->width,
                  type_width(builder->unit, LLVMTypeOf(builder->current))));
}

static unsigned exclusive_width(struct builder *builder, unsigned position) {
  LLVMAttributeRef type = attribute_of(builder->current, position, "elementtype");
  return type ? type_width(builder->unit, LLVMGetTypeAttributeValue(type)) : 32;
}

bool lower_firmware_intrinsic(struct builder *builder, const char *name) {
  enum { HINT_WFE = 2, HINT_WFI = 3 };
  struct assembler assembler = {.builder = builder, .width = builder->unit->pointer_width};
  if (builder->unit->processor == PROCESSOR_X86)
    return false;
  if (FLAG_IS(name, "arm.hint", "aarch64.hint")) {
    uint64_t hint = LLVMConstIntGetZExtValue(LLVMGetOperand(builder->current, 0));
    if (hint == HINT_WFE || hint == HINT_WFI)
      call_builtin(builder, "sleep");
  } else if (FLAG_IS(name, "read_register.*", "read_volatile_register.*", "write_register.*")) {
    lower_register_intrinsic(&assembler, *name == 'w');
  } else if (FLAG_IS(name, "arm.clrex")) {
    change_bits(&assembler, REGISTER_MONITOR, 1, 0);
  } else if (FLAG_IS(name, "arm.ld[ra]ex.*")) {
    finish(builder, 0,
           load_exclusive(&assembler, input(builder, 0, 0), exclusive_width(builder, 0)));
  } else if (FLAG_IS(name, "arm.st[rl]ex.*")) {
    finish(builder, 0,
           store_exclusive(&assembler, input(builder, 1, 0), exclusive_width(builder, 1),
                           input(builder, 0, 0)));
  } else {
    return FLAG_IS(name, "arm.d[ms]b", "arm.isb", "aarch64.d[ms]b", "aarch64.isb", "riscv.pause");
  }
  return true;
}
