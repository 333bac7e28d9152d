// Compares the two machines once both have halted. A check builds one condition and forks nothing.
#include "frontends/lc3/lower/lowering.h"

struct loop {
  operand index;
  label again, done;
};

static struct loop begin_loop(struct emitter *emitter, uint32_t first, operand end) {
  struct loop loop = {emit_register(emitter), emit_label(emitter), emit_label(emitter)};
  label body = emit_label(emitter);
  emit_move(emitter, 32, loop.index, emit_number(emitter, first));
  emit_place(emitter, loop.again);
  emit_branch(emitter, OP_BRANCH_ULT, 32, loop.index, end, body, loop.done);
  emit_place(emitter, body);
  return loop;
}

static void end_loop(struct emitter *emitter, struct loop loop) {
  emit_into(emitter, OP_ADD, 32, loop.index, loop.index, emit_number(emitter, 1));
  emit_jump(emitter, loop.again);
  emit_place(emitter, loop.done);
}

static operand element(struct emitter *emitter, operand global, operand index, unsigned bytes) {
  return emit_load(emitter, 8 * bytes, emit_element(emitter, global, index, bytes), 0);
}

static operand fields_differ(const struct machine *student, const struct machine *gold,
                             unsigned width, size_t offset) {
  struct emitter *emitter = student->emitter;
  operand own = emit_load(emitter, width, student->record, offset);
  return emit_binary(emitter, OP_NE, width, own, emit_load(emitter, width, gold->record, offset));
}

static operand outputs_differ(const struct machine *student, const struct machine *gold) {
  struct emitter *emitter = student->emitter;
  operand differs = fields_differ(student, gold, 32, RECORD(output_length));
  label done = emit_if(emitter, OP_BRANCH_EQ, 1, differs, 0);
  struct loop loop =
      begin_loop(emitter, 0, emit_load(emitter, 32, gold->record, RECORD(output_length)));
  operand own = element(emitter, student->output, loop.index, 1);
  emit_into(emitter, OP_OR, 1, differs, differs,
            emit_binary(emitter, OP_NE, 8, own, element(emitter, gold->output, loop.index, 1)));
  end_loop(emitter, loop);
  emit_place(emitter, done);
  return differs;
}

// Where the gold program leaves a register's starting value, the student's must too.
static operand registers_differ(const struct machine *student, const struct machine *gold,
                                const struct lc3_check *check) {
  struct emitter *emitter = student->emitter;
  operand differs = emit_register(emitter);
  emit_move(emitter, 1, differs, emit_number(emitter, 0));
  uint32_t temporaries = emitter->next_register;
  for (size_t i = check->first; i <= check->last; i++, emitter->next_register = temporaries) {
    emit_into(emitter, OP_OR, 1, differs, differs,
              fields_differ(student, gold, 16, RECORD(values) + 2 * i));
    emit_into(emitter, OP_OR, 1, differs, differs,
              fields_differ(student, gold, 8, RECORD(taints) + i));
  }
  return differs;
}

// As lc3_tag_has_value.
static operand has_value(const struct machine *machine, operand index) {
  struct emitter *emitter = machine->emitter;
  operand tag = element(emitter, machine->tags, index, 1);
  return emit_with(emitter, OP_EQ, 8, emit_with(emitter, OP_AND, 8, tag, 0xFF & ~CLASS_READ_ONLY),
                   0);
}

// A word to which the gold program gives no value may hold anything.
static operand memories_differ(const struct machine *student, const struct machine *gold,
                               const struct lc3_check *check) {
  struct emitter *emitter = student->emitter;
  operand differs = emit_register(emitter);
  emit_move(emitter, 1, differs, emit_number(emitter, 0));
  struct loop loop = begin_loop(emitter, check->first, emit_number(emitter, check->last + 1U));
  operand own = element(emitter, student->words, loop.index, 2);
  operand is_wrong =
      emit_binary(emitter, OP_NE, 16, own, element(emitter, gold->words, loop.index, 2));
  emit_into(emitter, OP_OR, 1, is_wrong, is_wrong,
            emit_with(emitter, OP_XOR, 1, has_value(student, loop.index), 1));
  emit_into(emitter, OP_AND, 1, is_wrong, is_wrong, has_value(gold, loop.index));
  emit_into(emitter, OP_OR, 1, differs, differs, is_wrong);
  end_loop(emitter, loop);
  return differs;
}

typedef VECTOR(struct argument) argument_vector;

static void add_range(argument_vector *arguments, operand pointer, operand length) {
  VECTOR_PUSH(*arguments, (struct argument){pointer, 64});
  VECTOR_PUSH(*arguments, (struct argument){length, 64});
}

static operand add_record(argument_vector *arguments, const struct machine *machine) {
  struct emitter *emitter = machine->emitter;
  operand length = emit_resize(
      emitter, emit_load(emitter, 32, machine->record, RECORD(output_length)), 32, 64, false);
  add_range(arguments, machine->record, emit_number(emitter, sizeof(struct lc3_record)));
  add_range(arguments, machine->output, length);
  return length;
}

static void add_memory(argument_vector *arguments, struct emitter *emitter, operand global,
                       unsigned bytes, const struct lc3_check *check) {
  add_range(arguments, emit_element(emitter, global, emit_number(emitter, check->first), bytes),
            emit_number(emitter, bytes * (check->last - check->first + 1U)));
}

// The ranges are in the order of enum lc3_range.
static void record_event(const struct machine *student, const struct machine *gold,
                         const struct lc3_check *check, operand differs) {
  struct emitter *emitter = student->emitter;
  uint64_t event = lc3_event(check->kind, 0, (uint16_t)(check - student->task->checks.at));
  argument_vector arguments = {0};
  VECTOR_PUSH(arguments, (struct argument){emit_number(emitter, event), 64});
  VECTOR_PUSH(arguments, (struct argument){differs, 1});
  add_range(&arguments, student->order, emit_number(emitter, student->order_bytes));
  operand length = add_record(&arguments, student);
  add_range(&arguments, student->printers, emit_with(emitter, OP_MUL, 64, length, 2));
  add_record(&arguments, gold);
  if (check->kind == LC3_WRONG_MEMORY) {
    add_memory(&arguments, emitter, student->words, 2, check);
    add_memory(&arguments, emitter, student->tags, 1, check);
    add_memory(&arguments, emitter, student->writers, 2, check);
    add_memory(&arguments, emitter, gold->words, 2, check);
    add_memory(&arguments, emitter, gold->tags, 1, check);
  }
  emit_builtin(emitter, "occurrence", 0, arguments.at, arguments.count);
  VECTOR_FREE(arguments);
}

// Sets `has_result` if the gold program has left something for the check to compare.
static void note_result(const struct machine *gold, const struct lc3_check *check,
                        operand has_result) {
  struct emitter *emitter = gold->emitter;
  if (check->kind == LC3_WRONG_OUTPUT) {
    operand length = emit_load(emitter, 32, gold->record, RECORD(output_length));
    emit_into(emitter, OP_OR, 1, has_result, has_result, emit_with(emitter, OP_NE, 32, length, 0));
  } else if (check->kind == LC3_WRONG_MEMORY) {
    struct loop loop = begin_loop(emitter, check->first, emit_number(emitter, check->last + 1U));
    emit_into(emitter, OP_OR, 1, has_result, has_result, has_value(gold, loop.index));
    end_loop(emitter, loop);
  } else {
    emit_move(emitter, 1, has_result, emit_number(emitter, 1));
  }
}

// Any input will do, so there are no keys to order them by.
static void record_event_once(const struct machine *student, unsigned kind, operand condition) {
  struct emitter *emitter = student->emitter;
  struct argument arguments[] = {{emit_number(emitter, lc3_event(kind, 0, 0)), 64},
                                 {condition, 1},
                                 {student->order, 64},
                                 {emit_number(emitter, 0), 64}};
  emit_builtin(emitter, "occurrence", 0, arguments, COUNT_OF(arguments));
}

void lower_checks(struct machine *student, struct machine *gold) {
  operand has_result = emit_register(student->emitter);
  emit_move(student->emitter, 1, has_result, emit_number(student->emitter, 0));
  uint32_t temporaries = student->emitter->next_register;
  VECTOR_EACH (check, student->task->checks) {
    if (student->task->rules.at[check->rule].level == LC3_NONE)
      continue;
    record_event(student, gold, check,
                 check->kind == LC3_WRONG_OUTPUT      ? outputs_differ(student, gold)
                 : check->kind == LC3_WRONG_REGISTERS ? registers_differ(student, gold, check)
                 : check->kind == LC3_WRONG_MEMORY    ? memories_differ(student, gold, check)
                                                   : fields_differ(student, gold, 16, RECORD(pc)));
    note_result(gold, check, has_result);
    student->emitter->next_register = temporaries;
  }
  record_event_once(student, EVENT_BOTH_HALT, emit_number(student->emitter, 1));
  record_event_once(student, EVENT_GOLD_HAS_RESULT, has_result);
}
