#include "frontends/jvm/lower/opcodes.h"

static int32_t read_signed(struct reader *reader, unsigned size) {
  return (int32_t)(read_number(reader, size) << (32 - 8 * size)) >> (32 - 8 * size);
}

static void decode_switch(struct decoded *decoded, struct reader code, struct reader *rest) {
  read_bytes(rest, (size_t)(code.at - rest->at) % 4);
  decoded->number = read_signed(rest, 4);
  if (decoded->opcode == JVM_LOOKUPSWITCH) {
    decoded->cases = read_bytes(rest, 8 * (size_t)read_number(rest, 4));
    return;
  }
  decoded->first_case = read_signed(rest, 4);
  decoded->cases =
      read_bytes(rest, 4 * (size_t)((int64_t)read_signed(rest, 4) - decoded->first_case + 1));
}

struct decoded opcode_decode(struct reader code, struct reader *rest) {
  struct decoded decoded = {.opcode = read_number(rest, 1)};
  unsigned size = decoded.opcode == JVM_WIDE ? 2 : 1;
  if (size == 2)
    decoded.opcode = read_number(rest, 1);
  switch ((unsigned)decoded.opcode) {
  case JVM_BIPUSH: decoded.number = read_signed(rest, 1); break;
  case JVM_LDC:
  case JVM_ILOAD ... JVM_ALOAD:
  case JVM_ISTORE ... JVM_ASTORE:
  case JVM_RET:
  case JVM_NEWARRAY: decoded.index = read_number(rest, size); break;
  case JVM_IINC:
    decoded.index = read_number(rest, size);
    decoded.number = read_signed(rest, size);
    break;
  case JVM_SIPUSH:
  case JVM_IFEQ ... JVM_JSR:
  case JVM_IFNULL:
  case JVM_IFNONNULL: decoded.number = read_signed(rest, 2); break;
  case JVM_GOTO_W:
  case JVM_JSR_W:
    decoded.opcode = decoded.opcode == JVM_GOTO_W ? JVM_GOTO : JVM_JSR;
    decoded.number = read_signed(rest, 4);
    break;
  case JVM_TABLESWITCH:
  case JVM_LOOKUPSWITCH: decode_switch(&decoded, code, rest); break;
  case JVM_LDC_W:
  case JVM_LDC2_W:
  case JVM_GETSTATIC ... JVM_NEW:
  case JVM_ANEWARRAY:
  case JVM_CHECKCAST:
  case JVM_INSTANCEOF:
  case JVM_MULTIANEWARRAY:
    decoded.index = read_number(rest, 2);
    decoded.number = (int32_t)read_number(rest, decoded.opcode == JVM_INVOKEINTERFACE ||
                                                        decoded.opcode == JVM_INVOKEDYNAMIC
                                                    ? 2
                                                    : decoded.opcode == JVM_MULTIANEWARRAY);
    break;
  default: break;
  }
  return decoded;
}

bool opcode_next_case(struct decoded *decoded, int32_t *value, int32_t *distance) {
  if (!reader_has_more(&decoded->cases))
    return false;
  *value =
      decoded->opcode == JVM_LOOKUPSWITCH ? read_signed(&decoded->cases, 4) : decoded->first_case;
  *distance = read_signed(&decoded->cases, 4);
  decoded->first_case = (int32_t)((uint32_t)decoded->first_case + 1);
  return true;
}
