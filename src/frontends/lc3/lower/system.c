// A machine's memory, devices and traps, and the functions by which it tells of an issue.
//
// The traps are bytecode and not LC-3 code, so what goes wrong in one is on the line of its TRAP.
#include "frontends/lc3/lower/lowering.h"

enum { READY = 0x8000, SYSTEM_WORD = LC3_RTI << 12 | '?', SEEN_BYTES = 4 };

static void make_memory(struct machine *machine) {
  static const uint8_t classes[] = {[LC3_READ_ONLY] = CLASS_READ_ONLY,
                                    [LC3_BLANK] = CLASS_BLANK,
                                    [LC3_CODE] = CLASS_CODE,
                                    [LC3_EITHER] = CLASS_PLAIN};
  static const uint16_t devices[] = {DEVICE_KBSR, DEVICE_KBDR, DEVICE_DSR, DEVICE_DDR, DEVICE_MCR};
  uint8_t *words = xcalloc(LC3_WORDS, 2), *tags = xmalloc(LC3_WORDS);
  for (size_t address = 0; address < LC3_WORDS; address++) {
    const struct lc3_word *word = machine->image->words[address];
    uint16_t value = word                       ? word->value
                     : address < VECTORS_END    ? VECTORS_END
                     : address < SYSTEM_END - 1 ? SYSTEM_WORD
                                                : 0;
    words[2 * address] = value & 0xFF;
    words[2 * address + 1] = value >> 8;
    tags[address] = word                    ? classes[word->role]
                    : address < VECTORS_END ? CLASS_VECTOR
                    : address < SYSTEM_END  ? CLASS_CODE
                                            : CLASS_WILD;
  }
  for (size_t i = 0; i < COUNT_OF(devices); i++)
    tags[devices[i]] = CLASS_DEVICE;
  // No file names the keyboard, so only a stray pointer leads there, and its path must go on.
  if (!machine->keys && !machine->is_gold)
    tags[DEVICE_KBSR] = tags[DEVICE_KBDR] = CLASS_WILD;
  machine->first_tags = tags;
  machine->words = emit_global(machine->emitter, "", 2 * (size_t)LC3_WORDS, words);
  machine->tags = emit_global(machine->emitter, "", LC3_WORDS, tags);
}

static void make_globals(struct machine *machine) {
  struct emitter *emitter = machine->emitter;
  const struct lc3_task *task = machine->task;
  make_memory(machine);
  struct lc3_record *record = xcalloc(1, sizeof *record);
  record->key_limit = lc3_task_keys(task) ? lc3_task_keys(task)->count : 0;
  machine->record = emit_global(emitter, "", sizeof *record, (uint8_t *)record);
  machine->output = emit_global(emitter, "", task->max_output, NULL);
  if (machine->is_gold)
    return;
  machine->writers = emit_global(emitter, "", 2 * (size_t)LC3_WORDS, NULL);
  machine->printers = emit_global(emitter, "", 2 * task->max_output, NULL);
  machine->calls = emit_global(emitter, "", CALL_BYTES * (task->max_steps + 2), NULL);
  machine->seen = emit_global(emitter, "", (uint64_t)SEEN_BYTES * LC3_KIND_COUNT * LC3_WORDS, NULL);
}

// Opens a function whose first two parameters are those of HERE.
static uint32_t begin(struct machine *machine, const char *name, struct argument *parameters,
                      size_t count, uint32_t result) {
  uint32_t function = emit_begin(machine->emitter, name, parameters, count, result);
  machine->pc = parameters[0].value;
  machine->steps = parameters[1].value;
  return function;
}

static void end(struct machine *machine) {
  emit_return(machine->emitter, emit_number(machine->emitter, 0));
  lower_end(machine->emitter);
}

static operand output_length(struct machine *machine) {
  struct emitter *emitter = machine->emitter;
  return emit_resize(emitter, emit_load(emitter, 32, machine->record, RECORD(output_length)), 32,
                     64, false);
}

void lower_exit(struct machine *machine, unsigned status) {
  struct emitter *emitter = machine->emitter;
  emit_builtin(emitter, "output", 0,
               ARGUMENTS({emit_number(emitter, 1), 32}, {machine->output, 64},
                         {output_length(machine), 64}));
  emit_builtin(emitter, "exit", 0,
               ARGUMENTS({emit_number(emitter, status), 32}, {emit_number(emitter, 0), 32}));
}

// A path only narrows, so its first occurrence of an event has its least input.
static void skip_if_seen(struct machine *machine, operand event) {
  struct emitter *emitter = machine->emitter;
  operand slot =
      emit_element(emitter, machine->seen, emit_resize(emitter, event, 64, 32, false), SEEN_BYTES);
  operand variant = emit_with(emitter, OP_LSHR, 64, event, EVENT_VARIANT_SHIFT);
  operand mark = emit_with(emitter, OP_ADD, 32, emit_resize(emitter, variant, 64, 32, false), 1);
  label is_new =
      emit_if(emitter, OP_BRANCH_EQ, 32,
              emit_binary(emitter, OP_XOR, 32, emit_load(emitter, 32, slot, 0), mark), 0);
  emit_return(emitter, 0);
  emit_place(emitter, is_new);
  emit_store(emitter, 32, slot, 0, mark);
}

static uint32_t make_telling(struct machine *machine, bool goes_on) {
  struct emitter *emitter = machine->emitter;
  struct argument given[] = {{0, 16}, {0, 32}, {0, 64}, {0, 16}, {0, 16}};
  uint32_t function = begin(machine, goes_on ? "warn" : "fail", given, COUNT_OF(given), 0);
  if (goes_on)
    skip_if_seen(machine, given[2].value);
  emit_store(emitter, 16, machine->record, RECORD(pc), machine->pc);
  emit_store(emitter, 32, machine->record, RECORD(steps), machine->steps);
  emit_store(emitter, 16, machine->record, RECORD(subject), given[3].value);
  emit_store(emitter, 16, machine->record, RECORD(detail), given[4].value);
  emit_builtin(emitter, "occurrence", 0,
               ARGUMENTS(given[2], {emit_number(emitter, 1), 1}, {machine->order, 64},
                         {emit_number(emitter, machine->order_bytes), 64}, {machine->record, 64},
                         {emit_number(emitter, sizeof(struct lc3_record)), 64},
                         {machine->output, 64}, {output_length(machine), 64}));
  if (machine->is_gold)
    emit_unsupported(emitter, "an input on which the gold program fails");
  else if (!goes_on)
    lower_exit(machine, LC3_ERROR_STATUS);
  end(machine);
  return function;
}

// A limit is one issue wherever it is reached, and shared code is seen once for each subroutine.
static operand event_of(struct machine *machine, enum lc3_kind kind, operand subject) {
  struct emitter *emitter = machine->emitter;
  uint64_t pc;
  if (machine->is_gold)
    return emit_number(emitter, lc3_event(EVENT_GOLD_FAILS, 0, kind));
  if (kind == LC3_STEP_LIMIT || kind == LC3_OUTPUT_LIMIT)
    return emit_number(emitter, lc3_event(kind, 0, 0));
  operand event =
      program_is_word(emitter->program, machine->pc, &pc)
          ? emit_number(emitter, lc3_event(kind, (uint16_t)pc, 0))
          : emit_with(emitter, OP_OR, 64, emit_resize(emitter, machine->pc, 16, 64, false),
                      lc3_event(kind, 0, 0));
  if (kind != LC3_SHARED_CODE)
    return event;
  return emit_binary(emitter, OP_OR, 64, event,
                     emit_with(emitter, OP_SHL, 64, emit_resize(emitter, subject, 16, 64, false),
                               EVENT_VARIANT_SHIFT));
}

void lower_issue(struct machine *machine, enum lc3_kind kind, operand subject, operand detail) {
  struct emitter *emitter = machine->emitter;
  bool is_fatal = lc3_kind_row(kind)->is_fatal;
  enum lc3_level level = !machine->is_gold ? machine->task->rules.at[kind].level
                         : is_fatal        ? LC3_ERROR
                                           : LC3_NONE;
  uint32_t location = emitter->location;
  emitter->location = 0;
  // Code is known to be shared only once the run is over, so that ends no path.
  if (level != LC3_NONE)
    emit_call(emitter,
              level == LC3_ERROR && kind != LC3_SHARED_CODE ? machine->fail : machine->warn,
              ARGUMENTS(HERE(machine), {event_of(machine, kind, subject), 64}, {subject, 16},
                        {detail, 16}));
  else if (is_fatal)
    lower_exit(machine, LC3_ERROR_STATUS);
  emitter->location = location;
}

static void issue_about(struct machine *machine, enum lc3_kind kind, operand subject) {
  lower_issue(machine, kind, subject, emit_number(machine->emitter, 0));
}

void lower_use_of_word(struct machine *machine, operand taint) {
  struct emitter *emitter = machine->emitter;
  uint32_t location = emitter->location;
  emitter->location = 0;
  label is_set = emit_unless(emitter, OP_BRANCH_EQ, 8, taint, 0);
  lower_issue(machine, LC3_UNINITIALISED_REGISTER, emit_number(emitter, LC3_REGISTERS),
              emit_resize(emitter, taint, 8, 16, false));
  emit_place(emitter, is_set);
  emitter->location = location;
}

static void make_print(struct machine *machine) {
  struct emitter *emitter = machine->emitter;
  struct argument given[] = {{0, 16}, {0, 32}, {0, 16}};
  machine->print = begin(machine, "print", given, COUNT_OF(given), 0);
  operand length = emit_load(emitter, 32, machine->record, RECORD(output_length));
  label has_room = emit_if(emitter, OP_BRANCH_EQ, 32, length, machine->task->max_output);
  issue_about(machine, LC3_OUTPUT_LIMIT, emit_number(emitter, 0));
  emit_place(emitter, has_room);
  emit_store(emitter, 8, emit_element(emitter, machine->output, length, 1), 0,
             emit_resize(emitter, given[2].value, 16, 8, false));
  if (!machine->is_gold)
    emit_store(emitter, 16, emit_element(emitter, machine->printers, length, 2), 0, machine->pc);
  emit_store(emitter, 32, machine->record, RECORD(output_length),
             emit_with(emitter, OP_ADD, 32, length, 1));
  end(machine);
}

static void print(struct machine *machine, operand character) {
  emit_call(machine->emitter, machine->print, ARGUMENTS(HERE(machine), {character, 16}));
}

// An input on which the first program to run wants more keys than there are is not one of the
// assignment's.
static void make_get_key(struct machine *machine) {
  struct emitter *emitter = machine->emitter;
  struct argument given[] = {{0, 16}, {0, 32}};
  machine->get_key = begin(machine, "get_key", given, COUNT_OF(given), 16);
  if (!machine->keys) {
    emit_unsupported(emitter, "reading a keyboard that no annotation declares");
    end(machine);
    return;
  }
  operand count = emit_load(emitter, 32, machine->record, RECORD(keys_read));
  operand limit = emit_load(emitter, 32, machine->record, RECORD(key_limit));
  label has_more =
      emit_if(emitter, OP_BRANCH_EQ, 32, emit_binary(emitter, OP_SUB, 32, limit, count), 0);
  if (machine->task->gold && !machine->is_gold)
    issue_about(machine, LC3_WAITS_FOR_KEY, emit_number(emitter, 0));
  else
    emit_builtin(emitter, "silent_exit", 0, NULL, 0);
  emit_place(emitter, has_more);
  emit_store(emitter, 32, machine->record, RECORD(keys_read),
             emit_with(emitter, OP_ADD, 32, count, 1));
  operand key = emit_load(emitter, 8, emit_element(emitter, machine->keys, count, 1), 0);
  emit_return(emitter, emit_resize(emitter, key, 8, 16, false));
  lower_end(emitter);
}

static operand word_at(struct machine *machine, operand index) {
  return emit_element(machine->emitter, machine->words, index, 2);
}

static void read_device(struct machine *machine, operand address) {
  struct emitter *emitter = machine->emitter;
  label other = emit_if(emitter, OP_BRANCH_EQ, 16, address, DEVICE_KBDR);
  emit_return(emitter, emit_call(emitter, machine->get_key, ARGUMENTS(HERE(machine))));
  emit_place(emitter, other);
  emit_return(emitter, emit_select(emitter, 16, emit_with(emitter, OP_EQ, 16, address, DEVICE_DDR),
                                   emit_number(emitter, 0), emit_number(emitter, READY)));
}

static void make_read_slowly(struct machine *machine) {
  static const struct {
    enum word_class class;
    enum lc3_kind kind;
  } rows[] = {{CLASS_WILD, LC3_WILD_READ},
              {CLASS_BLANK, LC3_UNINITIALISED_MEMORY},
              {CLASS_VECTOR, LC3_WILD_READ},
              {CLASS_CODE, LC3_CODE_READ}};
  struct emitter *emitter = machine->emitter;
  struct argument given[] = {{0, 16}, {0, 32}, {0, 16}, {0, 8}};
  machine->read_slowly = begin(machine, "read", given, COUNT_OF(given), 16);
  operand address = given[2].value;
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    label other = emit_if(emitter, OP_BRANCH_EQ, 8, given[3].value, rows[i].class);
    issue_about(machine, rows[i].kind, address);
    emit_return(emitter,
                rows[i].class == CLASS_WILD
                    ? emit_number(emitter, 0)
                    : emit_load(emitter, 16,
                                word_at(machine, emit_resize(emitter, address, 16, 32, false)), 0));
    emit_place(emitter, other);
  }
  read_device(machine, address);
  lower_end(emitter);
}

// Whether the word at a constant address starts in a class that it never leaves, up to `last`.
static bool stays_within(const struct machine *machine, operand address, enum word_class last) {
  uint64_t number;
  return program_is_word(machine->emitter->program, address, &number) &&
         machine->first_tags[number] <= last;
}

void lower_read(struct machine *machine, operand address, operand value, operand taint) {
  struct emitter *emitter = machine->emitter;
  operand index = emit_resize(emitter, address, 16, 32, false);
  operand tag = emit_load(emitter, 8, emit_element(emitter, machine->tags, index, 1), 0);
  label done = emit_label(emitter);
  if (!stays_within(machine, address, CLASS_READ_ONLY)) {
    uint32_t location = emitter->location;
    label is_plain = emit_unless(emitter, OP_BRANCH_ULT, 8, tag, CLASS_BLANK);
    emitter->location = 0;
    emit_move(emitter, 16, value,
              emit_call(emitter, machine->read_slowly,
                        ARGUMENTS(HERE(machine), {address, 16}, {tag, 8})));
    emit_move(emitter, 8, taint, emit_number(emitter, 0));
    emit_jump(emitter, done);
    emitter->location = location;
    emit_place(emitter, is_plain);
  }
  emit_load_into(emitter, 16, value, word_at(machine, index), 0);
  emit_into(emitter, OP_AND, 8, taint, tag, emit_number(emitter, TAINT_MASK));
  emit_place(emitter, done);
}

static void store_word(struct machine *machine, operand index, operand value, operand tag) {
  struct emitter *emitter = machine->emitter;
  emit_store(emitter, 16, word_at(machine, index), 0, value);
  emit_store(emitter, 8, emit_element(emitter, machine->tags, index, 1), 0, tag);
  if (machine->notes_memory)
    emit_store(emitter, 16, emit_element(emitter, machine->writers, index, 2), 0, machine->pc);
}

static void write_device(struct machine *machine, operand address, operand value, operand taint) {
  struct emitter *emitter = machine->emitter;
  lower_use_of_word(machine, taint);
  label other = emit_if(emitter, OP_BRANCH_EQ, 16, address, DEVICE_DDR);
  print(machine, value);
  emit_place(emitter, other);
  other = emit_if(emitter, OP_BRANCH_EQ, 16, address, DEVICE_MCR);
  label runs_on = emit_if(emitter, OP_BRANCH_ULT, 16, value, READY);
  issue_about(machine, LC3_MANUAL_HALT, address);
  emit_return(emitter, emit_number(emitter, 1));
  emit_place(emitter, runs_on);
  emit_place(emitter, other);
  emit_return(emitter, emit_number(emitter, 0));
}

// It returns whether the machine stops. A wild word is the program's own once it is written.
static void make_write_slowly(struct machine *machine) {
  struct emitter *emitter = machine->emitter;
  struct argument given[] = {{0, 16}, {0, 32}, {0, 16}, {0, 8}, {0, 16}, {0, 8}};
  machine->write_slowly = begin(machine, "write", given, COUNT_OF(given), 8);
  operand address = given[2].value, value = given[4].value, taint = given[5].value;
  operand class = emit_with(emitter, OP_AND, 8, given[3].value, CLASS_MASK);
  operand index = emit_resize(emitter, address, 16, 32, false);
  label other = emit_if(emitter, OP_BRANCH_EQ, 8, class, CLASS_DEVICE);
  write_device(machine, address, value, taint);
  emit_place(emitter, other);
  other = emit_if(emitter, OP_BRANCH_EQ, 8, class, CLASS_CODE);
  issue_about(machine, LC3_CODE_WRITE, address);
  emit_place(emitter, other);
  other = emit_if(emitter, OP_BRANCH_EQ, 8, class, CLASS_READ_ONLY);
  issue_about(machine, LC3_READ_ONLY_WRITE, address);
  store_word(machine, index, value, emit_with(emitter, OP_OR, 8, taint, CLASS_READ_ONLY));
  emit_return(emitter, emit_number(emitter, 0));
  emit_place(emitter, other);
  issue_about(machine, LC3_WILD_WRITE, address);
  store_word(machine, index, value, taint);
  end(machine);
}

void lower_write(struct machine *machine, operand address, operand value, operand taint,
                 label halt) {
  struct emitter *emitter = machine->emitter;
  operand index = emit_resize(emitter, address, 16, 32, false);
  label done = emit_label(emitter);
  if (!stays_within(machine, address, CLASS_PLAIN)) {
    uint32_t location = emitter->location;
    operand tag = emit_load(emitter, 8, emit_element(emitter, machine->tags, index, 1), 0);
    label is_plain = emit_unless(emitter, OP_BRANCH_EQ, 8,
                                 emit_with(emitter, OP_AND, 8, tag, CLASS_MASK & ~CLASS_BLANK), 0);
    emitter->location = 0;
    operand stops =
        emit_call(emitter, machine->write_slowly,
                  ARGUMENTS(HERE(machine), {address, 16}, {tag, 8}, {value, 16}, {taint, 8}));
    emit_store(emitter, 16, machine->record, RECORD(pc), machine->pc);
    emit_branch(emitter, OP_BRANCH_EQ, 8, stops, emit_number(emitter, 0), done, halt);
    emitter->location = location;
    emit_place(emitter, is_plain);
  }
  store_word(machine, index, value, taint);
  emit_place(emitter, done);
}

static void print_unless_zero(struct machine *machine, operand character, label end_of_string) {
  label goes_on = emit_if(machine->emitter, OP_BRANCH_EQ, 16, character, 0);
  emit_jump(machine->emitter, end_of_string);
  emit_place(machine->emitter, goes_on);
  print(machine, character);
}

// PUTS, or PUTSP if the string is packed.
static uint32_t make_print_string(struct machine *machine, bool is_packed) {
  struct emitter *emitter = machine->emitter;
  struct argument given[] = {{0, 16}, {0, 32}, {0, 16}};
  uint32_t function = begin(machine, is_packed ? "PUTSP" : "PUTS", given, COUNT_OF(given), 0);
  operand address = given[2].value, word = emit_register(emitter), taint = emit_register(emitter);
  label again = emit_label(emitter), done = emit_label(emitter);
  emit_place(emitter, again);
  lower_read(machine, address, word, taint);
  lower_use_of_word(machine, taint);
  print_unless_zero(machine, is_packed ? emit_with(emitter, OP_AND, 16, word, 0xFF) : word, done);
  if (is_packed)
    print_unless_zero(machine, emit_with(emitter, OP_LSHR, 16, word, 8), done);
  emit_into(emitter, OP_ADD, 16, address, address, emit_number(emitter, 1));
  emit_jump(emitter, again);
  emit_place(emitter, done);
  end(machine);
  return function;
}

// IN, with the words that the usual simulator prints.
static void make_prompt(struct machine *machine) {
  struct emitter *emitter = machine->emitter;
  struct argument given[] = {{0, 16}, {0, 32}};
  machine->prompt = begin(machine, "IN", given, COUNT_OF(given), 16);
  for (const char *at = "\nInput a character> "; *at; at++)
    print(machine, emit_number(emitter, (uint8_t)*at));
  operand key = emit_call(emitter, machine->get_key, ARGUMENTS(HERE(machine)));
  print(machine, key);
  print(machine, emit_number(emitter, '\n'));
  emit_return(emitter, key);
  lower_end(emitter);
}

void lower_system(struct machine *machine) {
  make_globals(machine);
  if (!machine->is_gold)
    machine->warn = make_telling(machine, true);
  machine->fail = make_telling(machine, false);
  make_print(machine);
  make_get_key(machine);
  make_read_slowly(machine);
  make_write_slowly(machine);
  machine->print_string = make_print_string(machine, false);
  machine->print_packed = make_print_string(machine, true);
  make_prompt(machine);
}
