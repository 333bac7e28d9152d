// The opcodes that the lowering names. Most stand for a run of them, in the order of kinds "IJFDL".
#pragma once
#include "frontends/jvm/classes/class_file.h"

enum jvm_opcode {
  JVM_NOP = 0,
  JVM_ACONST_NULL = 1,
  JVM_ICONST_M1 = 2,
  JVM_LCONST_0 = 9,
  JVM_FCONST_0 = 11,
  JVM_DCONST_0 = 14,
  JVM_BIPUSH = 16,
  JVM_SIPUSH = 17,
  JVM_LDC = 18,
  JVM_LDC_W = 19,
  JVM_LDC2_W = 20,
  JVM_ILOAD = 21,
  JVM_ALOAD = 25,
  JVM_ILOAD_0 = 26,
  JVM_ALOAD_0 = 42,
  JVM_IALOAD = 46,
  JVM_ISTORE = 54,
  JVM_ASTORE = 58,
  JVM_ISTORE_0 = 59,
  JVM_ASTORE_0 = 75,
  JVM_IASTORE = 79,
  JVM_POP = 87,
  JVM_POP2 = 88,
  JVM_DUP = 89,
  JVM_DUP2 = 92,
  JVM_SWAP = 95,
  JVM_IADD = 96,
  JVM_IDIV = 108,
  JVM_IREM = 112,
  JVM_INEG = 116,
  JVM_ISHL = 120,
  JVM_IAND = 126,
  JVM_IINC = 132,
  JVM_I2L = 133,
  JVM_I2S = 147,
  JVM_LCMP = 148,
  JVM_FCMPL = 149,
  JVM_FCMPG = 150,
  JVM_DCMPL = 151,
  JVM_DCMPG = 152,
  JVM_IFEQ = 153,
  JVM_IF_ICMPEQ = 159,
  JVM_IF_ACMPEQ = 165,
  JVM_IF_ACMPNE = 166,
  JVM_GOTO = 167,
  JVM_JSR = 168,
  JVM_RET = 169,
  JVM_TABLESWITCH = 170,
  JVM_LOOKUPSWITCH = 171,
  JVM_IRETURN = 172,
  JVM_RETURN = 177,
  JVM_GETSTATIC = 178,
  JVM_PUTSTATIC = 179,
  JVM_GETFIELD = 180,
  JVM_PUTFIELD = 181,
  JVM_INVOKEVIRTUAL = 182,
  JVM_INVOKESPECIAL = 183,
  JVM_INVOKESTATIC = 184,
  JVM_INVOKEINTERFACE = 185,
  JVM_INVOKEDYNAMIC = 186,
  JVM_NEW = 187,
  JVM_NEWARRAY = 188,
  JVM_ANEWARRAY = 189,
  JVM_ARRAYLENGTH = 190,
  JVM_ATHROW = 191,
  JVM_CHECKCAST = 192,
  JVM_INSTANCEOF = 193,
  JVM_MONITORENTER = 194,
  JVM_MONITOREXIT = 195,
  JVM_WIDE = 196,
  JVM_MULTIANEWARRAY = 197,
  JVM_IFNULL = 198,
  JVM_IFNONNULL = 199,
  JVM_GOTO_W = 200,
  JVM_JSR_W = 201,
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
