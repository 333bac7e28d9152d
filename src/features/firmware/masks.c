// What keeps an interrupt from coming: the processor's masks, and Cortex-M's interrupt controller.
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "features/firmware/interrupts.h"

#include <string.h>

static const uint32_t systick_control = 0xe000e010, nvic_enable = 0xe000e100,
                      nvic_disable = 0xe000e180, nvic_priorities = 0xe000e400,
                      system_priorities = 0xe000ed24; // one past that of SysTick

enum { NVIC_BANK_BYTES = 64, SYSTICK_INTERRUPTS = 2, FIRST_EXCEPTION_NUMBER = 16 };
enum { CPSR_SYSTEM_MODE = 0x1f, MIE_USUAL = 0x888 };

// The bits that mask every interrupt, or that unmask them.
static const struct {
  uint32_t bits;
  bool unmasks;
} masks[REGISTER_COUNT] = {
    [REGISTER_PRIMASK] = {1, false},          [REGISTER_FAULTMASK] = {1, false},
    [REGISTER_CPSR] = {CPSR_I, false},        [REGISTER_DAIF] = {DAIF_I, false},
    [REGISTER_MSTATUS] = {MSTATUS_MIE, true}, [REGISTER_SSTATUS] = {SSTATUS_SIE, true},
    [REGISTER_MIE] = {UINT32_MAX, true},
};

line_set lines_enabled(const struct interrupts *interrupts) {
  if (!interrupts->has_started)
    return 0;
  for (enum system_register which = 0; which < REGISTER_COUNT; which++)
    if (masks[which].bits &&
        !!(interrupts->registers[which] & masks[which].bits) != masks[which].unmasks)
      return 0;
  line_set lines = interrupts->allowed;
  int32_t least = (int32_t)interrupts->registers[REGISTER_BASEPRI];
  for (uint32_t i = 0; least && i < interrupts->count; i++)
    if (interrupts->lines[i].priority < 0 || interrupts->lines[i].priority >= least)
      lines &= ~(1U << i);
  return lines;
}

static line_set lines_numbered(const struct exec *exec, int least, int most) {
  const struct firmware *firmware = &exec->program->firmware;
  line_set lines = 0;
  for (uint32_t i = 0; i < firmware->handlers.count; i++)
    if (firmware->handlers.at[i].number >= least && firmware->handlers.at[i].number <= most)
      lines |= 1U << i;
  return lines;
}

static line_set lines_unnumbered(const struct exec *exec) {
  return lines_numbered(exec, IRQ_UNKNOWN, IRQ_UNKNOWN);
}

struct first_uses {
  struct exec *exec;
  bool is_settled[REGISTER_COUNT];
  bool enables_nvic, uses_systick;
};

static void note_first_write(struct first_uses *uses, const struct instruction *at) {
  struct exec *exec = uses->exec;
  const uint32_t *operands = exec->program->operands.at + at->b;
  uint64_t which = exec_operand(exec, operands[0])->bits, bits = masks[which].bits;
  uint64_t changed[2]; // may be cleared, and may be set
  for (unsigned i = 0; i < 2; i++)
    changed[i] =
        operand_is_constant(operands[i + 1]) ? exec_operand(exec, operands[i + 1])->bits : bits;
  bool may_set = changed[1] & bits;
  bool may_clear = changed[0] & bits && !(may_set && operand_is_constant(operands[2]));
  if (uses->is_settled[which] || !(may_set || may_clear))
    return;
  uses->is_settled[which] = true;
  if (may_set != may_clear && may_set == masks[which].unmasks) {
    uint32_t *first = &interrupt_search_of(exec)->first_registers[which];
    *first = masks[which].unmasks ? *first & ~bits : *first | bits;
  }
}

static void note_use(void *context, const struct instruction *at, const operand *constant) {
  struct first_uses *uses = context;
  if (!constant) {
    if (program_calls_builtin(uses->exec->program, at, "system_register"))
      note_first_write(uses, at);
    return;
  }
  struct value value = uses->exec->program->constants.at[operand_index(*constant)];
  uint64_t address = value.tag ? 0 : value.bits + (at->op == OP_STORE ? at->c : 0);
  if (at->op == OP_LOAD)
    return;
  uses->enables_nvic |= address - nvic_enable < NVIC_BANK_BYTES;
  uses->uses_systick |= address == systick_control;
}

// Nothing says how the start-up code has left the masks. So what the program first enables starts
// disabled, and all else starts enabled.
static void find_start(struct exec *exec) {
  const struct firmware *firmware = &exec->program->firmware;
  struct interrupt_search *search = interrupt_search_of(exec);
  struct first_uses uses = {.exec = exec};
  search->first_registers[REGISTER_CPSR] = CPSR_SYSTEM_MODE;
  search->first_registers[REGISTER_MSTATUS] = MSTATUS_MIE;
  search->first_registers[REGISTER_SSTATUS] = SSTATUS_SIE;
  search->first_registers[REGISTER_MIE] = MIE_USUAL;
  search->first_allowed = lines_below(firmware->handlers.count);
  if (firmware->handlers.count)
    walk_code(exec, firmware->main, note_use, &uses);
  if (firmware->is_cortex_m && uses.enables_nvic)
    search->first_allowed &= ~(lines_numbered(exec, 0, IRQ_MOST) | lines_unnumbered(exec));
  if (firmware->is_cortex_m && uses.uses_systick)
    search->first_allowed &= ~lines_numbered(exec, IRQ_SYSTICK, IRQ_SYSTICK);
  search->knows_start = true;
}

void masks_start(struct exec *exec, struct interrupts *interrupts) {
  const struct interrupt_search *search = interrupt_search_of(exec);
  if (!search->knows_start)
    find_start(exec);
  memcpy(interrupts->registers, search->first_registers, sizeof interrupts->registers);
  interrupts->allowed = search->first_allowed;
}

void masks_enter(const struct exec *exec, struct interrupts *interrupts, uint32_t line) {
  const struct firmware *firmware = &exec->program->firmware;
  uint32_t *registers = interrupts->registers;
  memcpy(interrupts->entry_registers, registers, sizeof interrupts->entry_registers);
  if (line >= firmware->handlers.count)
    return;
  int number = firmware->handlers.at[line].number;
  registers[REGISTER_IPSR] = (uint32_t)(FIRST_EXCEPTION_NUMBER + (number < IRQ_LEAST ? 0 : number));
  registers[REGISTER_CPSR] |= CPSR_I;
  registers[REGISTER_DAIF] |= DAIF_I;
  registers[REGISTER_MSTATUS] &= ~MSTATUS_MIE;
  registers[REGISTER_SSTATUS] &= ~SSTATUS_SIE;
  registers[REGISTER_MONITOR] = 0;
}

void masks_leave(struct interrupts *interrupts) {
  static const enum system_register restored[] = {REGISTER_IPSR,    REGISTER_FAULTMASK,
                                                  REGISTER_CPSR,    REGISTER_DAIF,
                                                  REGISTER_MSTATUS, REGISTER_SSTATUS};
  for (size_t i = 0; i < COUNT_OF(restored); i++)
    interrupts->registers[restored[i]] = interrupts->entry_registers[restored[i]];
  interrupts->registers[REGISTER_MONITOR] = 0;
}

// A handler whose number is not known is taken to be the one that is meant.
static line_set lines_in_bank(const struct exec *exec, uint64_t offset, uint64_t bits) {
  line_set lines = bits ? lines_unnumbered(exec) : 0;
  for (; bits; bits &= bits - 1) {
    int number = (int)(8 * offset) + __builtin_ctzll(bits);
    if (lines_numbered(exec, number, number))
      lines = (lines & ~lines_unnumbered(exec)) | lines_numbered(exec, number, number);
  }
  return lines;
}

static void note_priority(const struct exec *exec, struct interrupts *interrupts, uint64_t address,
                          int priority) {
  int64_t number =
      (int64_t)address - (address < system_priorities - 16 ? nvic_priorities : system_priorities);
  bool is_priority = address - nvic_priorities <= IRQ_MOST ||
                     (address < system_priorities && address >= system_priorities - 12);
  line_set lines = is_priority ? lines_numbered(exec, (int)number, (int)number) : 0;
  for (; lines; lines &= lines - 1)
    interrupts->lines[__builtin_ctz(lines)].priority = (int16_t)priority;
}

// Bits that were read from the register, and are only written back, change nothing.
void masks_note_store(struct exec *exec, uint64_t address, uint32_t size, struct value value) {
  struct interrupts *interrupts = interrupts_of(exec, exec->state);
  if (!interrupts || !exec->program->firmware.is_cortex_m)
    return;
  line_set before = lines_enabled(interrupts);
  uint64_t ones = value.bits, zeros = ~value.bits;
  if (value_is_term(value)) {
    struct bounds bounds = term_bounds(exec->terms, value.term);
    ones = bounds.ones;
    zeros = bounds.zeros;
  }
  line_set systick = lines_numbered(exec, IRQ_SYSTICK, IRQ_SYSTICK);
  if (address - nvic_enable < NVIC_BANK_BYTES)
    interrupts->allowed |= lines_in_bank(exec, address - nvic_enable, ones);
  else if (address - nvic_disable < NVIC_BANK_BYTES)
    interrupts->allowed &= ~lines_in_bank(exec, address - nvic_disable, ones);
  else if (address == systick_control && (ones | zeros) & SYSTICK_INTERRUPTS)
    interrupts->allowed =
        (interrupts->allowed & ~systick) | (ones & SYSTICK_INTERRUPTS ? systick : 0);
  for (uint32_t i = 0; i < size; i++)
    if ((uint8_t)((ones | zeros) >> 8 * i) == UINT8_MAX)
      note_priority(exec, interrupts, address + i, (uint8_t)(ones >> 8 * i));
  if (lines_enabled(interrupts) != before)
    interrupts_note_masks(exec, before);
}

bool builtin_system_register(struct exec *exec) {
  struct interrupts *interrupts = interrupts_of(exec, exec->state);
  enum system_register which = concrete_argument(exec, 0);
  uint32_t cleared = (uint32_t)concrete_argument(exec, 1),
           set = (uint32_t)concrete_argument(exec, 2);
  stand_apart(exec);
  line_set before = lines_enabled(interrupts);
  uint32_t old = interrupts->registers[which], now = (old & ~cleared) | set;
  interrupts->registers[which] = now;
  // Which bit is whose is not known, so the last change decides.
  line_set declared = lines_below(exec->program->firmware.handlers.count);
  if (which == REGISTER_MIE && now != old)
    interrupts->allowed = (interrupts->allowed & ~declared) | (now & ~old ? declared : 0);
  if (lines_enabled(interrupts) != before)
    interrupts_note_masks(exec, before);
  return give(exec, value_word(old));
}
