// Calls from bitcode to machine code. They go through a door, with the arguments where the
// convention puts them.
#include "frontends/x86/emit/emission.h"

void machine_emit_test(const struct machine_link *link, struct emitter *emitter, operand target,
                       label to_bitcode, label to_machine_code) {
  emit_branch(emitter, OP_BRANCH_ULT, 64, emit_with(emitter, OP_SUB, 64, target, FUNCTION_BASE),
              emit_number(emitter, (uint64_t)link->code->bitcode_keys * FUNCTION_STRIDE),
              to_bitcode, to_machine_code);
  VECTOR_LAST(emitter->program->code_locations) = 0;
}

static void put_in_registers(struct emitter *emitter, const struct passage *passage, operand value,
                             operand *words) {
  unsigned width = passage->width;
  if (width > 64) {
    operand high = emit_with(emitter, OP_LSHR, width, value, 64);
    words[passage->parts[1]] = emit_resize(emitter, high, width, 64, false);
  }
  value = emit_resize(emitter, value, width, 64, passage->is_signed);
  if (passage->shift)
    value = emit_binary(emitter, OP_OR, 64, words[passage->parts[0]],
                        emit_with(emitter, OP_SHL, 64, value, passage->shift));
  words[passage->parts[0]] = value;
}

static void put_on_stack(struct emitter *emitter, const struct passage *passage, operand value,
                         operand stack) {
  unsigned width = passage->width < 32 && passage->width == 8 * passage->size ? 32 : passage->width;
  if (passage->way == ON_STACK) {
    emit_store(emitter, width, stack, passage->offset,
               emit_resize(emitter, value, passage->width, width, passage->is_signed));
    return;
  }
  operand to = emit_with(emitter, OP_ADD, 64, stack, passage->offset);
  emit_builtin(emitter, "copy", 0,
               ARGUMENTS({to, 64}, {value, 64}, {emit_number(emitter, passage->size), 64}));
}

static bool has_rare_results(const struct prototype *prototype) { return prototype->results.x87s; }

struct instruction machine_emit_call(struct machine_link *link, struct emitter *emitter,
                                     const struct prototype *prototype, operand target,
                                     const operand *arguments) {
  struct program *program = emitter->program;
  operand words[PART_COUNT];
  for (enum part part = 0; part < PART_COUNT; part++)
    words[part] = emit_number(emitter, part == RAX ? prototype->arguments.vectors : 0);
  words[STACK_ARGUMENTS] =
      program_constant(program, global_start(&program->globals.at[link->spare_global]));
  if (prototype->arguments.stack_bytes)
    words[STACK_ARGUMENTS] = emit_compute(
        emitter, (struct instruction){.op = OP_ALLOCA,
                                      .flags = FLAG_ZEROED,
                                      .width = 64,
                                      .a = emit_number(emitter, prototype->arguments.stack_bytes),
                                      .c = 16});
  VECTOR_EACH (passage, prototype->arguments.list)
    if (passage->way == IN_REGISTERS)
      put_in_registers(emitter, passage, *arguments++, words);
    else
      put_on_stack(emitter, passage, *arguments++, words[STACK_ARGUMENTS]);

  enum variant variant = has_rare_results(prototype) ? VARIANT_FULL_DOOR : VARIANT_DOOR;
  struct instruction call = {.op = OP_CALL};
  uint64_t address =
      operand_is_constant(target) ? program->constants.at[operand_index(target)].bits : 0;
  if (code_key(link->code, address)) {
    call.a = link_function(link, address, variant);
  } else {
    operand door = emit_call(emitter, link_helper(link, "__x86_door"), ARGUMENTS({target, 64}));
    call.flags = FLAG_INDIRECT;
    call.a = variant == VARIANT_DOOR ? door : emit_with(emitter, OP_ADD, 64, door, FUNCTION_STRIDE);
    link->uses_rare_results |= variant != VARIANT_DOOR;
  }
  PARTS_EACH(part, convention_arguments())
  emit_pass(emitter, words[part], 64);
  call = emit_with_arguments(
      emitter, call, shape_of_parts(program, convention_results(has_rare_results(prototype))));
  call.result = emit_registers(emitter, program->shapes.at[call.extra].count);
  return call;
}

static operand result_in(struct parts results, const struct instruction *call, enum part wanted) {
  operand result = call->result;
  PARTS_EACH(part, results)
  result += part < wanted ? operand_register(1) : 0;
  return result;
}

void machine_emit_results(struct emitter *emitter, const struct prototype *prototype,
                          const struct instruction *call, operand first_result) {
  struct parts results = convention_results(has_rare_results(prototype));
  VECTOR_EACH (passage, prototype->results.list) {
    unsigned width = passage->width;
    operand value = result_in(results, call, passage->parts[0]);
    if (passage->shift)
      value = emit_with(emitter, OP_LSHR, 64, value, passage->shift);
    value = emit_resize(emitter, value, 64, width, false);
    if (width > 64) {
      operand high = emit_resize(emitter, result_in(results, call, passage->parts[1]),
                                 part_width(passage->parts[1]), width, false);
      value =
          emit_binary(emitter, OP_OR, width, emit_with(emitter, OP_SHL, width, high, 64), value);
    }
    emit_move(emitter, width, first_result, value);
    first_result += operand_register(1);
  }
}
