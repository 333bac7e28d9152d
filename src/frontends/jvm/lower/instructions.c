// Sends each instruction to its lowering, and lowers constants and locals.
#include "frontends/jvm/lower/lowering.h"

#include <string.h>

static const char kinds[] = "IJFDLBCS";

static void lower_string(struct lowering *lowering, uint32_t number) {
  struct emitter *emitter = &lowering->emitter;
  operand string = emit_load(emitter, 64, table_word(lowering, number), 0);
  hide(lowering, true);
  label end = emit_if(emitter, OP_BRANCH_EQ, 64, string, 0);
  push_integer(lowering, number);
  CALL_HELPER(lowering, "Strings", "literal");
  emit_move(emitter, 64, string, pop(lowering, 'L'));
  emit_place(emitter, end);
  hide(lowering, false);
  push_nonnull(lowering, string);
}

void lower_constant(struct lowering *lowering, uint32_t index) {
  enum constant_tag tag = class_constant_tag(lowering->home, index);
  const struct constant *constant = class_constant(lowering->home, index, tag);
  if (tag >= CONSTANT_INTEGER && tag <= CONSTANT_DOUBLE) {
    push(lowering, "IFJD"[tag - CONSTANT_INTEGER], emit_number(&lowering->emitter, constant->bits));
  } else if (tag == CONSTANT_STRING) {
    lower_string(lowering, constant->number);
  } else if (tag == CONSTANT_CLASS) {
    const struct class *class = class_at(lowering, index);
    if (!class)
      return;
    push_integer(lowering, class->type.number);
    CALL_HELPER(lowering, "Types", "mirror");
  } else {
    lowering_stop(lowering, "a method handle, a method type or a dynamic constant");
  }
}

static void lower_small_constant(struct lowering *lowering, unsigned opcode) {
  static const uint64_t bits[] = {0, 1, 0, 0x3F800000, 0x40000000, 0, 0x3FF0000000000000};
  if (opcode < JVM_LCONST_0)
    push_integer(lowering, opcode - JVM_ICONST_M1 - 1);
  else
    push(lowering, "JJFFFDD"[opcode - JVM_LCONST_0],
         emit_number(&lowering->emitter, bits[opcode - JVM_LCONST_0]));
}

static void lower_load(struct lowering *lowering, uint32_t slot, char kind) {
  if (!slot && kind == 'L' && lowering->keeps_this)
    push_nonnull(lowering, local_register(lowering, slot, kind));
  else
    push(lowering, kind, local_register(lowering, slot, kind));
}

static void lower_increment(struct lowering *lowering, struct decoded decoded) {
  push(lowering, 'I',
       emit_with(&lowering->emitter, OP_ADD, 32, local_register(lowering, decoded.index, 'I'),
                 (uint32_t)decoded.number));
  local_store(lowering, decoded.index, 'I');
}

static void lower_field_access(struct lowering *lowering, struct decoded decoded) {
  struct member_name named;
  if (class_constant_tag(lowering->home, decoded.index) != CONSTANT_FIELD ||
      !member_name_read(lowering->classes, lowering->home, decoded.index, &named)) {
    lowering_refuse(lowering, "it names no field");
    return;
  }
  const struct class *class = class_needed(lowering, class_named(lowering->classes, named.owner));
  struct member *field = class ? field_resolve(class, named.name, named.descriptor) : NULL;
  if (field && !(field->flags & ACC_STATIC) == (decoded.opcode >= JVM_GETFIELD)) {
    lower_field(lowering, decoded.opcode, field);
  } else if (class) {
    char *why = xformat("the field %s.%s is missing",
                        class_shown_name(lowering->classes, class->name), named.name);
    lowering_stop(lowering, why);
    free(why);
  }
}

static void lower_with_class(struct lowering *lowering, struct decoded decoded) {
  struct class *class = class_at(lowering, decoded.index);
  if (!class)
    return;
  switch (decoded.opcode) {
  case JVM_NEW: lower_new(lowering, class); break;
  case JVM_ANEWARRAY: lower_new_array(lowering, class_array(lowering->classes, class), 1); break;
  case JVM_MULTIANEWARRAY: lower_new_array(lowering, class, (unsigned)decoded.number); break;
  case JVM_CHECKCAST: lower_cast(lowering, class); break;
  default: push_integer(lowering, class->type.number); CALL_HELPER(lowering, "Types", "isInstance");
  }
}

static void lower_primitive_array(struct lowering *lowering, uint32_t code) {
  static const char elements[] = "ZCFDBSIJ";
  enum { FIRST_CODE = 4 };
  if (code - FIRST_CODE >= strlen(elements))
    lowering_refuse(lowering, "it makes an array of no type");
  else
    lower_new_array(
        lowering, class_described(lowering->classes, (char[]){'[', elements[code - FIRST_CODE], 0}),
        1);
}

static void lower_athrow(struct lowering *lowering) {
  struct item exception = pop_item(lowering, 64);
  if (!exception.is_nonnull) {
    type_of(lowering, exception.value);
    may_throw(lowering);
  }
  lower_throw(lowering, exception.value);
}

// NOLINTNEXTLINE(readability-function-size): it is one table
void lower_instruction(struct lowering *lowering) {
  struct emitter *emitter = &lowering->emitter;
  struct decoded decoded = opcode_decode(lowering->code, &lowering->rest);
  unsigned opcode = decoded.opcode;
  switch (opcode) {
  case JVM_NOP: break;
  case JVM_ACONST_NULL: push(lowering, 'L', emit_number(emitter, 0)); break;
  case JVM_ICONST_M1 ... JVM_BIPUSH - 1: lower_small_constant(lowering, opcode); break;
  case JVM_BIPUSH ... JVM_SIPUSH: push_integer(lowering, (uint32_t)decoded.number); break;
  case JVM_LDC ... JVM_LDC2_W: lower_constant(lowering, decoded.index); break;
  case JVM_ILOAD ... JVM_ALOAD:
    lower_load(lowering, decoded.index, kinds[opcode - JVM_ILOAD]);
    break;
  case JVM_ILOAD_0 ... JVM_IALOAD - 1:
    lower_load(lowering, (opcode - JVM_ILOAD_0) % 4, kinds[(opcode - JVM_ILOAD_0) / 4]);
    break;
  case JVM_IALOAD ... JVM_ISTORE - 1:
    lower_element(lowering, kinds[opcode - JVM_IALOAD], false);
    break;
  case JVM_ISTORE ... JVM_ASTORE:
    local_store(lowering, decoded.index, kinds[opcode - JVM_ISTORE]);
    break;
  case JVM_ISTORE_0 ... JVM_IASTORE - 1:
    local_store(lowering, (opcode - JVM_ISTORE_0) % 4, kinds[(opcode - JVM_ISTORE_0) / 4]);
    break;
  case JVM_IASTORE ... JVM_POP - 1:
    lower_element(lowering, kinds[opcode - JVM_IASTORE], true);
    break;
  case JVM_POP ... JVM_SWAP: stack_shuffle(lowering, opcode); break;
  case JVM_IADD ... JVM_IINC - 1: lower_operator(lowering, opcode); break;
  case JVM_IINC: lower_increment(lowering, decoded); break;
  case JVM_I2L ... JVM_I2S:
    lower_conversion(lowering, "IIIJJJFFFDDDIII"[opcode - JVM_I2L],
                     "JFDIFDIJDIJFBCS"[opcode - JVM_I2L]);
    break;
  case JVM_LCMP ... JVM_LOOKUPSWITCH:
  case JVM_IFNULL ... JVM_IFNONNULL: lower_branch(lowering, decoded); break;
  case JVM_IRETURN ... JVM_RETURN:
    lower_method_return(lowering, "IJFDLV"[opcode - JVM_IRETURN]);
    break;
  case JVM_GETSTATIC ... JVM_PUTFIELD: lower_field_access(lowering, decoded); break;
  case JVM_INVOKEVIRTUAL ... JVM_INVOKEINTERFACE:
    lower_invocation(lowering, opcode, decoded.index);
    break;
  case JVM_INVOKEDYNAMIC: lower_call_site(lowering, decoded.index); break;
  case JVM_NEW:
  case JVM_ANEWARRAY:
  case JVM_MULTIANEWARRAY:
  case JVM_CHECKCAST:
  case JVM_INSTANCEOF: lower_with_class(lowering, decoded); break;
  case JVM_NEWARRAY: lower_primitive_array(lowering, decoded.index); break;
  case JVM_ARRAYLENGTH:
    push(lowering, 'I', emit_load(emitter, 32, pop(lowering, 'L'), HEADER_LENGTH));
    may_throw(lowering);
    break;
  case JVM_ATHROW: lower_athrow(lowering); break;
  case JVM_MONITORENTER: CALL_HELPER(lowering, "Monitors", "enter"); break;
  case JVM_MONITOREXIT: CALL_HELPER(lowering, "Monitors", "exit"); break;
  default: lowering_refuse(lowering, "it has an unknown opcode");
  }
}
