// Each LC-3 instruction as a few of bytecode, on its line.
//
// R0 to R7 are registers, each with its taint beside it, and the condition codes are the value that
// set them. A copy keeps a taint, so saving and restoring a register is no use of it. A jump
// through a register goes to one switch over the addresses of all the instructions.
#include "frontends/lc3/lower/lowering.h"

enum { R0 = 0, R7 = 7, ALL_CODES = 7 };

struct lowering {
  struct machine *machine;
  struct emitter *emitter;
  const struct lc3_routines *routines;
  operand values[LC3_REGISTERS], taints[LC3_REGISTERS], writers[LC3_REGISTERS];
  operand codes, codes_taint;
  operand depth;        // of calls
  operand is_lost;      // a return went astray, so the calls are no longer known
  operand target, from; // of a jump through a register
  operand zero;
  label first; // that of address 0; the others follow
  label dispatch, halt;
  const struct lc3_word *word;
};

static unsigned field(const struct lowering *lowering, unsigned low) {
  return lowering->word->value >> low & 7;
}

static operand number(const struct lowering *lowering, uint16_t value) {
  return emit_number(lowering->emitter, value);
}

// The gold program's issues are not reported, but it treats taints alike, for the checks' sake.
static operand use(struct lowering *lowering, unsigned which) {
  struct emitter *emitter = lowering->emitter;
  uint32_t location = emitter->location;
  label is_set = emit_unless(emitter, OP_BRANCH_EQ, 8, lowering->taints[which], 0);
  emitter->location = 0;
  if (!lowering->machine->is_gold)
    lower_issue(lowering->machine, LC3_UNINITIALISED_REGISTER, number(lowering, which),
                emit_resize(emitter, lowering->taints[which], 8, 16, false));
  emit_move(emitter, 8, lowering->taints[which], lowering->zero);
  emitter->location = location;
  emit_place(emitter, is_set);
  return lowering->values[which];
}

static void note_writer(struct lowering *lowering, unsigned which) {
  if (lowering->machine->notes_registers)
    emit_move(lowering->emitter, 16, lowering->writers[which], lowering->machine->pc);
}

// Whether a later instruction is sure to set the codes before a branch can read them.
static bool are_codes_dead(const struct lowering *lowering) {
  enum { MOST_AHEAD = 8 };
  for (uint32_t ahead = 1; ahead <= MOST_AHEAD; ahead++) {
    const struct lc3_word *word =
        image_code(lowering->machine->image, lowering->word->address + ahead);
    switch (word ? lc3_opcode(word) : LC3_RESERVED) {
    case LC3_ADD:
    case LC3_AND:
    case LC3_NOT:
    case LC3_LEA:
    case LC3_LD:
    case LC3_LDI:
    case LC3_LDR: return true;
    case LC3_ST:
    case LC3_STI:
    case LC3_STR: break;
    default: return false;
    }
  }
  return false;
}

static void set_codes(struct lowering *lowering, operand value, operand taint) {
  if (are_codes_dead(lowering))
    return;
  emit_move(lowering->emitter, 16, lowering->codes, value);
  if (!lowering->machine->is_gold)
    emit_move(lowering->emitter, 8, lowering->codes_taint, taint);
}

// The register has its new value and taint.
static void finish(struct lowering *lowering, unsigned which) {
  note_writer(lowering, which);
  set_codes(lowering, lowering->values[which], lowering->taints[which]);
}

static void set(struct lowering *lowering, unsigned which, operand value, operand taint) {
  emit_move(lowering->emitter, 16, lowering->values[which], value);
  emit_move(lowering->emitter, 8, lowering->taints[which], taint);
}

static void compute(struct lowering *lowering, enum opcode op, operand a, operand b) {
  unsigned which = field(lowering, 9);
  emit_into(lowering->emitter, op, 16, lowering->values[which], a, b);
  if (which != field(lowering, 6)) // else it has just been used
    emit_move(lowering->emitter, 8, lowering->taints[which], lowering->zero);
  finish(lowering, which);
}

static void lower_arithmetic(struct lowering *lowering, enum opcode op) {
  unsigned result = field(lowering, 9), source = field(lowering, 6);
  bool is_immediate = lowering->word->value & 0x20;
  uint16_t immediate = lc3_offset(lowering->word, 5);
  if (is_immediate && !immediate && (op == OP_AND || result != source)) { // it clears, or copies
    set(lowering, result, op == OP_AND ? lowering->zero : lowering->values[source],
        op == OP_AND ? lowering->zero : lowering->taints[source]);
    finish(lowering, result);
    return;
  }
  operand a = use(lowering, source);
  compute(lowering, op, a,
          is_immediate ? number(lowering, immediate) : use(lowering, field(lowering, 0)));
}

// Every loop has a jump backwards or through a register, so only those and calls look at the limit.
static void check_steps(struct lowering *lowering) {
  struct machine *machine = lowering->machine;
  label is_early = emit_unless(lowering->emitter, OP_BRANCH_ULT, 32, machine->steps,
                               machine->task->max_steps + 1);
  lower_issue(machine, LC3_STEP_LIMIT, lowering->zero, lowering->zero);
  emit_place(lowering->emitter, is_early);
}

static void go_through(struct lowering *lowering, operand target) {
  emit_move(lowering->emitter, 16, lowering->target, target);
  emit_move(lowering->emitter, 16, lowering->from, lowering->machine->pc);
  emit_jump(lowering->emitter, lowering->dispatch);
}

static void go_to(struct lowering *lowering, uint16_t address) {
  if (image_code(lowering->machine->image, address))
    emit_jump(lowering->emitter, lowering->first + address);
  else
    go_through(lowering, number(lowering, address));
}

static void check_codes(struct lowering *lowering) {
  struct emitter *emitter = lowering->emitter;
  uint32_t location = emitter->location;
  label is_set = emit_unless(emitter, OP_BRANCH_EQ, 8, lowering->codes_taint, 0);
  emitter->location = 0;
  lower_issue(lowering->machine, LC3_UNINITIALISED_CC, lowering->zero,
              emit_resize(emitter, lowering->codes_taint, 8, 16, false));
  emit_move(emitter, 8, lowering->codes_taint, lowering->zero);
  emitter->location = location;
  emit_place(emitter, is_set);
}

static void lower_branch(struct lowering *lowering) {
  struct emitter *emitter = lowering->emitter;
  unsigned codes = field(lowering, 9);
  uint16_t target = lc3_target(lowering->word, 9);
  if (!codes)
    return;
  label taken = emit_label(emitter), passed = emit_label(emitter);
  if (codes != ALL_CODES) {
    if (!lowering->machine->is_gold)
      check_codes(lowering);
    bool is_negated = codes & (codes - 1); // two codes are the opposite of the third
    unsigned code = is_negated ? codes ^ ALL_CODES : codes;
    emit_branch(emitter, code == 2 ? OP_BRANCH_EQ : OP_BRANCH_SLT, 16,
                code == 1 ? lowering->zero : lowering->codes,
                code == 1 ? lowering->codes : lowering->zero, is_negated ? passed : taken,
                is_negated ? taken : passed);
  }
  emit_place(emitter, taken);
  if (target <= lowering->word->address)
    check_steps(lowering);
  go_to(lowering, target);
  emit_place(emitter, passed);
  if (codes != ALL_CODES && emitter->location) // coverage wants a target of its own for each side
    go_to(lowering, lowering->word->address + 1);
}

static operand newest_call(struct lowering *lowering) {
  return emit_element(lowering->emitter, lowering->machine->calls, lowering->depth, CALL_BYTES);
}

static void set_return_address(struct lowering *lowering) {
  set(lowering, R7, number(lowering, lowering->word->address + 1), lowering->zero);
  note_writer(lowering, R7);
}

// The subroutine is a part of an event's number, so each path must have just one.
static void lower_call(struct lowering *lowering, operand target) {
  struct emitter *emitter = lowering->emitter;
  uint64_t address;
  bool is_known = program_is_word(emitter->program, target, &address);
  check_steps(lowering);
  operand routine = is_known ? target : emit_split(emitter, 16, target);
  set_return_address(lowering);
  if (!lowering->machine->is_gold) {
    emit_into(emitter, OP_ADD, 32, lowering->depth, lowering->depth, number(lowering, 1));
    operand call = newest_call(lowering);
    emit_store(emitter, 16, call, CALL_RETURN, lowering->values[R7]);
    emit_store(emitter, 16, call, CALL_ROUTINE, routine);
  }
  if (is_known)
    go_to(lowering, (uint16_t)address);
  else
    go_through(lowering, routine);
}

// A jump to the newest call's return address ends that call, through whichever register.
static void track_return(struct lowering *lowering, operand target, bool is_return) {
  struct emitter *emitter = lowering->emitter;
  label done = emit_if(emitter, OP_BRANCH_EQ, 8, lowering->is_lost, 0);
  label in_call = emit_if(emitter, OP_BRANCH_EQ, 32, lowering->depth, 0);
  if (is_return)
    lower_issue(lowering->machine, LC3_RETURN_IN_MAIN, target, lowering->zero);
  emit_jump(emitter, done);
  emit_place(emitter, in_call);
  operand expected = emit_load(emitter, 16, newest_call(lowering), CALL_RETURN);
  label returns = emit_label(emitter), strays = emit_label(emitter);
  emit_branch(emitter, OP_BRANCH_EQ, 16, target, expected, returns, strays);
  emit_place(emitter, strays);
  if (is_return) {
    lower_issue(lowering->machine, LC3_IMPROPER_RETURN, target, expected);
    emit_move(emitter, 8, lowering->is_lost, number(lowering, 1));
  }
  emit_jump(emitter, done);
  emit_place(emitter, returns);
  emit_into(emitter, OP_SUB, 32, lowering->depth, lowering->depth, number(lowering, 1));
  emit_place(emitter, done);
}

static void lower_jump(struct lowering *lowering) {
  unsigned base = field(lowering, 6);
  check_steps(lowering);
  lowering->emitter->location = 0;
  // R7 can be unset only where no call was made, and that is the issue to report.
  if (base != R7)
    use(lowering, base);
  if (!lowering->machine->is_gold)
    track_return(lowering, lowering->values[base], base == R7);
  go_through(lowering, lowering->values[base]);
}

// Raises the issue if the calls are known, and for a halt only if one is under way.
static void tell_of_routine(struct lowering *lowering, enum lc3_kind kind) {
  struct emitter *emitter = lowering->emitter;
  if (lowering->machine->is_gold)
    return;
  uint32_t location = emitter->location;
  emitter->location = 0;
  label is_lost = emit_if(emitter, OP_BRANCH_EQ, 8, lowering->is_lost, 0);
  label in_main = kind == LC3_HALT_IN_SUBROUTINE
                      ? emit_unless(emitter, OP_BRANCH_EQ, 32, lowering->depth, 0)
                      : is_lost;
  lower_issue(lowering->machine, kind, emit_load(emitter, 16, newest_call(lowering), CALL_ROUTINE),
              lowering->zero);
  emit_place(emitter, in_main);
  emit_place(emitter, is_lost);
  emitter->location = location;
}

// A trap that the program has put in the table itself is a call.
static void lower_own_trap(struct lowering *lowering, uint16_t vector) {
  struct machine *machine = lowering->machine;
  struct emitter *emitter = lowering->emitter;
  operand tag = emit_load(emitter, 8, machine->tags, vector);
  label is_usual = emit_unless(emitter, OP_BRANCH_EQ, 8, tag, CLASS_VECTOR);
  operand routine = emit_load(emitter, 16, machine->words, 2 * (size_t)vector);
  label is_restored = emit_unless(emitter, OP_BRANCH_EQ, 16, routine, VECTORS_END);
  lower_call(lowering, routine);
  emit_place(emitter, is_restored);
  emit_place(emitter, is_usual);
}

// The codes are left as the usual simulator leaves them, but only GETC's can be relied on.
static void lower_trap(struct lowering *lowering) {
  struct machine *machine = lowering->machine;
  struct emitter *emitter = lowering->emitter;
  uint16_t vector = lowering->word->value & 0xFF;
  lower_own_trap(lowering, vector);
  if (vector < LC3_GETC || vector > LC3_HALT) {
    lower_issue(machine, LC3_INVALID_INSTRUCTION, number(lowering, lowering->word->value),
                lowering->zero);
    return;
  }
  if (vector == LC3_HALT) {
    tell_of_routine(lowering, LC3_HALT_IN_SUBROUTINE);
    emit_store(emitter, 16, machine->record, RECORD(pc), machine->pc);
    emit_jump(emitter, lowering->halt);
    return;
  }
  if (vector == LC3_GETC || vector == LC3_IN) {
    uint32_t function = vector == LC3_IN ? machine->prompt : machine->get_key;
    set(lowering, R0, emit_call(emitter, function, ARGUMENTS(HERE(machine))), lowering->zero);
    finish(lowering, R0);
  } else {
    uint32_t function = vector == LC3_OUT    ? machine->print
                        : vector == LC3_PUTS ? machine->print_string
                                             : machine->print_packed;
    emit_call(emitter, function, ARGUMENTS(HERE(machine), {use(lowering, R0), 16}));
  }
  set_return_address(lowering);
  if (vector != LC3_GETC)
    set_codes(lowering, lowering->values[vector == LC3_OUT ? 1 : R7], number(lowering, TAINT_TRAP));
}

static operand address_of(struct lowering *lowering) {
  struct emitter *emitter = lowering->emitter;
  enum lc3_opcode opcode = lc3_opcode(lowering->word);
  if (opcode == LC3_LDR || opcode == LC3_STR)
    return emit_with(emitter, OP_ADD, 16, use(lowering, field(lowering, 6)),
                     lc3_offset(lowering->word, 6));
  operand near = number(lowering, lc3_target(lowering->word, 9));
  if (opcode == LC3_LD || opcode == LC3_ST)
    return near;
  operand pointer = emit_register(emitter), taint = emit_register(emitter);
  lower_read(lowering->machine, near, pointer, taint);
  lower_use_of_word(lowering->machine, taint);
  return pointer;
}

static void lower_operation(struct lowering *lowering) {
  struct machine *machine = lowering->machine;
  const struct lc3_word *word = lowering->word;
  unsigned which = field(lowering, 9);
  switch (lc3_opcode(word)) {
  case LC3_ADD: lower_arithmetic(lowering, OP_ADD); break;
  case LC3_AND: lower_arithmetic(lowering, OP_AND); break;
  case LC3_NOT:
    compute(lowering, OP_XOR, use(lowering, field(lowering, 6)), number(lowering, UINT16_MAX));
    break;
  case LC3_LEA:
    set(lowering, which, number(lowering, lc3_target(word, 9)), lowering->zero);
    finish(lowering, which);
    break;
  case LC3_LD:
  case LC3_LDI:
  case LC3_LDR:
    lower_read(machine, address_of(lowering), lowering->values[which], lowering->taints[which]);
    finish(lowering, which);
    break;
  case LC3_ST:
  case LC3_STI:
  case LC3_STR:
    lower_write(machine, address_of(lowering), lowering->values[which], lowering->taints[which],
                lowering->halt);
    break;
  case LC3_BR: lower_branch(lowering); break;
  case LC3_JMP: lower_jump(lowering); break;
  case LC3_JSR:
    lower_call(lowering, word->value & 0x800 ? number(lowering, lc3_target(word, 11))
                                             : use(lowering, field(lowering, 6)));
    break;
  case LC3_TRAP: lower_trap(lowering); break;
  case LC3_RTI:
  case LC3_RESERVED:
    lower_issue(machine, LC3_INVALID_INSTRUCTION, number(lowering, word->value), lowering->zero);
  }
}

static uint32_t locate(const struct lowering *lowering) {
  struct program *program = lowering->emitter->program;
  const struct lc3_word *word = lowering->word;
  if (word->source != lowering->machine->task->student)
    return 0;
  const char *routine =
      lc3_routine_name(lowering->machine->image, lowering->routines->owner[word->address]);
  VECTOR_PUSH(program->locations,
              (struct location){.file = names_intern(&program->names, word->source->path),
                                .directory = names_intern(&program->names, ""),
                                .function = names_intern(&program->names, routine),
                                .line = word->line});
  return (uint32_t)program->locations.count - 1;
}

// Nothing stops a write to a word of an .obj file, so each is looked at before it runs.
static void check_unchanged(struct lowering *lowering) {
  struct machine *machine = lowering->machine;
  const struct lc3_word *word = lowering->word;
  operand now = emit_load(lowering->emitter, 16, machine->words, 2 * (size_t)word->address);
  label is_same = emit_unless(lowering->emitter, OP_BRANCH_EQ, 16, now, word->value);
  lower_issue(machine, LC3_EXECUTE_DATA, machine->pc, lowering->zero);
  emit_place(lowering->emitter, is_same);
}

static void lower_instruction(struct lowering *lowering) {
  struct machine *machine = lowering->machine;
  struct emitter *emitter = lowering->emitter;
  uint16_t address = lowering->word->address;
  uint32_t temporaries = emitter->next_register;
  emit_place(emitter, lowering->first + address);
  emitter->location = locate(lowering);
  machine->pc = number(lowering, address);
  emit_into(emitter, OP_ADD, 32, machine->steps, machine->steps, number(lowering, 1));
  if (lowering->word->role == LC3_EITHER)
    check_unchanged(lowering);
  if (lowering->routines->starts_sharing[address])
    tell_of_routine(lowering, LC3_SHARED_CODE);
  lower_operation(lowering);
  emitter->location = 0;
  if (!image_code(machine->image, address + 1U))
    go_through(lowering, number(lowering, address + 1));
  emitter->next_register = temporaries;
}

static void lower_dispatch(struct lowering *lowering) {
  struct machine *machine = lowering->machine;
  struct emitter *emitter = lowering->emitter;
  VECTOR(struct switch_case) cases = {0};
  for (uint32_t address = 0; address < LC3_WORDS; address++)
    if (image_code(machine->image, address))
      VECTOR_PUSH(cases, (struct switch_case){address, lowering->first + address});
  label no_code = emit_label(emitter);
  emit_place(emitter, lowering->dispatch);
  emit_switch(emitter, 16, lowering->target, cases.at, cases.count, no_code);
  VECTOR_FREE(cases);
  emit_place(emitter, no_code);
  machine->pc = lowering->from;
  operand index = emit_resize(emitter, lowering->target, 16, 32, false);
  operand tag = emit_load(emitter, 8, emit_element(emitter, machine->tags, index, 1), 0);
  label is_data =
      emit_if(emitter, OP_BRANCH_ULT, 8, emit_with(emitter, OP_SUB, 8, tag, CLASS_BLANK),
              CLASS_VECTOR - CLASS_BLANK);
  lower_issue(machine, LC3_EXECUTE_UNINITIALISED, lowering->target, lowering->zero);
  emit_place(emitter, is_data);
  lower_issue(machine, LC3_EXECUTE_DATA, lowering->target, lowering->zero);
}

static operand new_register(struct emitter *emitter, unsigned width, uint64_t value) {
  operand which = emit_register(emitter);
  emit_move(emitter, width, which, emit_number(emitter, value));
  return which;
}

static void start(struct lowering *lowering) {
  struct machine *machine = lowering->machine;
  struct emitter *emitter = lowering->emitter;
  for (unsigned i = 0; i < LC3_REGISTERS; i++) {
    lowering->values[i] = new_register(emitter, 16, 0);
    lowering->taints[i] = new_register(emitter, 8, i + 1);
    lowering->writers[i] = new_register(emitter, 16, 0);
  }
  lowering->codes = new_register(emitter, 16, 0);
  lowering->codes_taint = new_register(emitter, 8, TAINT_START);
  lowering->depth = new_register(emitter, 32, 0);
  lowering->is_lost = new_register(emitter, 8, 0);
  lowering->target = new_register(emitter, 16, 0);
  lowering->from = new_register(emitter, 16, 0);
  machine->steps = new_register(emitter, 32, 0);
  machine->pc = number(lowering, machine->image->entry);
  lowering->dispatch = emit_label(emitter);
  lowering->halt = emit_label(emitter);
  lowering->first = lowering->halt + 1;
  for (uint32_t address = 0; address < LC3_WORDS; address++)
    emit_label(emitter);
  if (!machine->is_gold)
    emit_store(emitter, 16, machine->calls, CALL_ROUTINE, machine->pc);
  go_to(lowering, machine->image->entry);
}

static void lower_halt(struct lowering *lowering) {
  struct machine *machine = lowering->machine;
  struct emitter *emitter = lowering->emitter;
  emit_place(emitter, lowering->halt);
  machine->pc = emit_load(emitter, 16, machine->record, RECORD(pc));
  check_steps(lowering);
  emit_store(emitter, 32, machine->record, RECORD(steps), machine->steps);
  for (size_t i = 0; i < LC3_REGISTERS; i++) {
    emit_store(emitter, 16, machine->record, RECORD(values) + 2 * i, lowering->values[i]);
    emit_store(emitter, 16, machine->record, RECORD(writers) + 2 * i, lowering->writers[i]);
    emit_store(emitter, 8, machine->record, RECORD(taints) + i, lowering->taints[i]);
  }
}

void lower_program(struct machine *machine) {
  struct emitter *emitter = machine->emitter;
  struct lc3_routines *routines = lc3_find_routines(machine->image);
  struct lowering lowering = {machine, emitter, routines, .zero = emit_number(emitter, 0)};
  uint32_t temporaries = emitter->next_register;
  start(&lowering);
  for (uint32_t address = 0; address < LC3_WORDS; address++)
    if ((lowering.word = image_code(machine->image, address)))
      lower_instruction(&lowering);
  lower_dispatch(&lowering);
  lower_halt(&lowering);
  emitter->next_register = temporaries;
  free(routines);
}
