// The native methods of tine.machine.Machine and Metadata. A few are instructions, and each of the
// rest is the builtin of its name.
#include "base/text.h"
#include "frontends/jvm/lower/lowering.h"
#include "frontends/jvm/metadata.h"

#include <ctype.h>
#include <string.h>

struct operands {
  struct argument at[10];
  size_t count;
  unsigned result; // its width
};

// They take an object, an offset, any value, and a constant that is the instruction's `extra`.
static operand lower_access(struct lowering *lowering, const char *name,
                            const struct operands *in) {
  struct emitter *emitter = &lowering->emitter;
  bool stores = *name == 's';
  unsigned width = (unsigned)strtoul(name + strcspn(name, "1368"), NULL, 10);
  uint64_t offset = 0, extra = 0;
  operand pointer = program_is_word(emitter->program, in->at[1].value, &offset)
                        ? in->at[0].value
                        : emit_element(emitter, in->at[0].value, in->at[1].value, 1);
  operand loaded = 0;
  width = width ? width : 64;
  if (stores)
    emit_store(emitter, width, pointer, offset,
               emit_resize(emitter, in->at[2].value, in->at[2].width, width, false));
  else
    loaded = emit_load(emitter, width, pointer, offset);
  if (in->count > 2U + stores)
    program_is_word(emitter->program, in->at[in->count - 1].value, &extra);
  VECTOR_LAST(emitter->program->code).extra = (uint16_t)extra;
  may_throw(lowering);
  return stores ? 0 : emit_resize(emitter, loaded, width, in->result, false);
}

static operand lower_element_pointer(struct emitter *emitter, const struct operands *in) {
  uint64_t shift;
  operand pointer;
  if (program_is_word(emitter->program, in->at[2].value, &shift)) {
    pointer = emit_element(emitter, in->at[0].value, in->at[1].value, 1U << shift);
  } else {
    operand offset =
        emit_binary(emitter, OP_SHL, 64, emit_resize(emitter, in->at[1].value, 32, 64, false),
                    emit_resize(emitter, in->at[2].value, 32, 64, false));
    pointer = emit_compute(
        emitter,
        (struct instruction){
            .op = OP_INDEX, .width = 64, .extra = 64, .a = in->at[0].value, .b = offset, .c = 1});
  }
  return emit_element(emitter, pointer, emit_number(emitter, HEADER_BYTES), 1);
}

static operand lower_count(struct emitter *emitter, enum opcode op, struct argument number) {
  return emit_resize(emitter, emit_binary(emitter, op, number.width, number.value, number.value),
                     number.width, 32, false);
}

static operand call_builtin(struct lowering *lowering, const char *name,
                            const struct operands *in) {
  byte_vector builtin = {0};
  for (; *name && *name != '$'; name++)
    text_append_format(&builtin, isupper((uint8_t)*name) ? "_%c" : "%c", tolower((uint8_t)*name));
  operand result =
      emit_builtin(&lowering->emitter, (const char *)builtin.at, in->result, in->at, in->count);
  may_throw(lowering);
  VECTOR_FREE(builtin);
  return result;
}

static operand lower_machine(struct lowering *lowering, const char *name,
                             const struct operands *in) {
  struct emitter *emitter = &lowering->emitter;
  struct argument first = in->at[0];
#define IS(text) (strcmp(name, text) == 0)
  if (text_starts_with(name, "load") || text_starts_with(name, "store"))
    return lower_access(lowering, name, in);
  if (text_starts_with(name, "as") && isupper((uint8_t)name[2]))
    return first.value;
  if (IS("at"))
    return emit_element(emitter, first.value, in->at[1].value, 1);
  if (IS("element"))
    return lower_element_pointer(emitter, in);
  if (IS("statics") || IS("tables"))
    return program_constant(emitter->program,
                            IS("statics") ? lowering->linkage->statics : lowering->linkage->tables);
  if (IS("choose"))
    return emit_select(emitter, in->result, emit_with(emitter, OP_EQ, 32, first.value, 0),
                       in->at[2].value, in->at[1].value);
  if (IS("isBelow"))
    return emit_resize(emitter,
                       emit_binary(emitter, OP_ULT, first.width, first.value, in->at[1].value), 1,
                       32, false);
  if (IS("divideUnsigned") || IS("remainderUnsigned"))
    return emit_binary(emitter, *name == 'd' ? OP_UDIV : OP_UREM, first.width, first.value,
                       in->at[1].value);
  if (IS("countOnes") || IS("countLeadingZeros") || IS("countTrailingZeros"))
    return lower_count(emitter,
                       IS("countOnes")           ? OP_POPCOUNT
                       : IS("countLeadingZeros") ? OP_LEADING_ZEROS
                                                 : OP_TRAILING_ZEROS,
                       first);
  if (IS("squareRoot"))
    return emit_term(emitter, TERM_FSQRT, 64, 64, first.value, first.value);
  if (IS("addressOf"))
    return emit_with(emitter, OP_ADD, 64,
                     emit_with(emitter, OP_MUL, 64,
                               emit_resize(emitter, first.value, 32, 64, false), FUNCTION_STRIDE),
                     FUNCTION_BASE);
#undef IS
  return call_builtin(lowering, name, in);
}

bool lower_in_place(struct lowering *lowering, const struct member *method) {
  if (!(method->flags & ACC_NATIVE) || method->owner->origin != FROM_TINE)
    return false;
  struct operands in = {0};
  char kinds[COUNT_OF(in.at)];
  bool is_metadata = strcmp(method->owner->name, MACHINE_PACKAGE "Metadata") == 0;
  DESCRIPTOR_EACH (type, method->descriptor)
    kinds[in.count++] = *type;
  for (size_t i = in.count; i--;)
    in.at[i] = (struct argument){pop(lowering, kinds[i]), kind_width(kinds[i])};
  const char *result = descriptor_result(method->descriptor);
  in.result = descriptor_width(result);
  if (is_metadata) {
    memmove(in.at + 1, in.at, in.count++ * sizeof *in.at);
    in.at[0] =
        (struct argument){emit_number(&lowering->emitter, metadata_question(method->name)), 32};
  }
  push(lowering, *result,
       is_metadata
           ? call_builtin(lowering,
                          descriptor_is_reference(result) ? "metadataText" : "metadataNumber", &in)
           : lower_machine(lowering, method->name, &in));
  return true;
}
