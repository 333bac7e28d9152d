#include "frontends/lc3/lower/lowering.h"

static bool has_check(const struct lc3_task *task, enum lc3_kind kind) {
  VECTOR_EACH (check, task->checks)
    if (check->kind == kind)
      return task->gold;
  return false;
}

// The student may wait for as many keys as the gold program has read.
static void run_gold(struct machine *gold, const struct machine *student,
                     const u32_vector *inputs) {
  struct emitter *emitter = gold->emitter;
  lower_input_copies(gold, inputs);
  lower_program(gold);
  emit_store(emitter, 32, student->record, RECORD(key_limit),
             emit_load(emitter, 32, gold->record, RECORD(keys_read)));
}

void lower_end(struct emitter *emitter) {
  emit_unsupported(emitter, "running past the end of a function");
  emit_end(emitter);
}

struct program *lc3_lower(const struct lc3_task *task, struct terms *terms) {
  struct program *program = program_new(terms);
  program->pointer_bytes = 8;
  struct emitter emitter = {.program = program};
  struct machine student = {.emitter = &emitter, .task = task, .image = task->student_image};
  u32_vector inputs = {0};
  lower_input_globals(&student, &inputs);
  struct machine gold = student;
  gold.image = task->gold_image;
  gold.is_gold = true;
  student.notes_registers = has_check(task, LC3_WRONG_REGISTERS);
  student.notes_memory = has_check(task, LC3_WRONG_MEMORY);
  lower_system(&student);
  if (task->gold)
    lower_system(&gold);

  program->start = emit_begin(&emitter, "main", ARGUMENTS({0, 32}, {0, 64}, {0, 64}), 0);
  VECTOR_LAST(program->functions).in_runtime = false;
  lower_inputs(&student, &inputs);
  if (task->gold)
    run_gold(&gold, &student, &inputs);
  lower_input_copies(&student, &inputs);
  lower_program(&student);
  if (task->gold)
    lower_checks(&student, &gold);
  lower_exit(&student, 0);
  lower_end(&emitter);
  VECTOR_EACH (global, program->globals)
    global->is_flat = true;
  emitter_free(&emitter);
  VECTOR_FREE(inputs);
  return program;
}
