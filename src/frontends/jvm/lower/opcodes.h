// The opcodes that the lowering names. Most stand for a run of them, in the order of kinds "IJFDL".
#pragma once
#include "frontends/jvm/classes/class_file.h"

enum jvm_opcode {
  JVM_NOP,
  JVM_ACONST_NULL,
  JVM_ICONST_M1,
  JVM_LCONST_0 = 9,
  JVM_FCONST_0 = 11,
  JVM_DCONST_0 = 14,
  JVM_BIPUSH = 16,
  JVM_SIPUSH,
  JVM_LDC,
  JVM_LDC_W,
  JVM_LDC2_W,
  JVM_ILOAD,
  JVM_ALOAD = 25,
  JVM_ILOAD_0,
  JVM_ALOAD_0 = 42,
  JVM_IALOAD = 46,
  JVM_ISTORE = 54,
  JVM_ASTORE = 58,
  JVM_ISTORE_0,
  JVM_ASTORE_0 = 75,
  JVM_IASTORE = 79,
  JVM_POP = 87,
  JVM_POP2,
  JVM_DUP,
  JVM_DUP2 = 92,
  JVM_SWAP = 95,
  JVM_IADD,
  JVM_IDIV = 108,
  JVM_IREM = 112,
  JVM_INEG = 116,
  JVM_ISHL = 120,
  JVM_IAND = 126,
  JVM_IINC = 132,
  JVM_I2L,
  JVM_I2S = 147,
  JVM_LCMP,
  JVM_FCMPL,
  JVM_FCMPG,
  JVM_DCMPL,
  JVM_DCMPG,
  JVM_IFEQ,
  JVM_IF_ICMPEQ = 159,
  JVM_IF_ACMPEQ = 165,
  JVM_IF_ACMPNE,
  JVM_GOTO,
  JVM_JSR,
  JVM_RET,
  JVM_TABLESWITCH,
  JVM_LOOKUPSWITCH,
  JVM_IRETURN,
  JVM_RETURN = 177,
  JVM_GETSTATIC,
  JVM_PUTSTATIC,
  JVM_GETFIELD,
  JVM_PUTFIELD,
  JVM_INVOKEVIRTUAL,
  JVM_INVOKESPECIAL,
  JVM_INVOKESTATIC,
  JVM_INVOKEINTERFACE,
  JVM_INVOKEDYNAMIC,
  JVM_NEW,
  JVM_NEWARRAY,
  JVM_ANEWARRAY,
  JVM_ARRAYLENGTH,
  JVM_ATHROW,
  JVM_CHECKCAST,
  JVM_INSTANCEOF,
  JVM_MONITORENTER,
  JVM_MONITOREXIT,
  JVM_WIDE,
  JVM_MULTIANEWARRAY,
  JVM_IFNULL,
  JVM_IFNONNULL,
  JVM_GOTO_W,
  JVM_JSR_W,
};

// One instruction. The operands of a switch are left in `cases`.
struct decoded {
  enum jvm_opcode opcode; // that which follows `wide`
  uint32_t index;         // of a local or a constant
  int32_t number;         // a distance to jump, or any other signed operand
  struct reader cases;
  int32_t first_case; // of a tableswitch
};

// `rest` is the part of `code` that starts with the instruction.
struct decoded opcode_decode(struct reader code, struct reader *rest);
// Takes the next case of a switch. False after the last.
bool opcode_next_case(struct decoded *decoded, int32_t *value, int32_t *distance);
