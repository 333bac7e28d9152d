// LLVM's constants, as values for registers and as the initial bytes of variables.
#include "frontends/llvm/unit.h"
#include "ir/meaning.h"

#include <string.h>

static struct value wide_value(term_t term) {
  return (struct value){.term = term, .tag = TAG_TERM};
}

// The C API gives the bits of a wide integer only as decimal text.
static struct value wide_integer(struct unit *unit, LLVMValueRef constant, unsigned width) {
  size_t count = (width + 63) / 64;
  uint64_t *words = xcalloc(count, sizeof *words);
  char *text = LLVMPrintValueToString(constant);
  const char *digit = strrchr(text, ' ') + 1;
  bool negative = *digit == '-';
  for (digit += negative; *digit; digit++) {
    unsigned __int128 carry = (unsigned)(*digit - '0');
    for (size_t i = 0; i < count; i++, carry >>= 64) {
      carry += (unsigned __int128)words[i] * 10;
      words[i] = (uint64_t)carry;
    }
  }
  struct terms *terms = unit->program->terms;
  term_t term = term_wide_constant(terms, width, words);
  LLVMDisposeMessage(text);
  free(words);
  return wide_value(negative ? term_binary(terms, TERM_SUB, term_zeros(terms, width), term) : term);
}

static struct value integer(struct unit *unit, unsigned width, uint64_t bits) {
  return width <= 64 ? value_word(bits & width_mask(width))
                     : wide_value(term_constant(unit->program->terms, width, bits));
}

static struct value element_address(struct unit *unit, LLVMValueRef expression) {
  struct value pointer = constant_leaf(unit, LLVMGetOperand(expression, 0), 0);
  LLVMTypeRef type = LLVMGetGEPSourceElementType(expression);
  for (int i = 1; i < LLVMGetNumOperands(expression); i++) {
    LLVMValueRef given = LLVMGetOperand(expression, (unsigned)i);
    struct value value = constant_leaf(unit, given, 0);
    if (value_is_term(value) || value_is_term(pointer)) {
      unit_unsupported(unit, "a constant address with an undefined or very wide index");
      break;
    }
    uint64_t index = (uint64_t)word_signed(value.bits, type_width(unit, LLVMTypeOf(given)));
    pointer.bits += i == 1 ? index * type_size(unit, type) : type_element_offset(unit, type, index);
    type = i == 1 ? type : type_element(type, index);
  }
  return pointer;
}

static struct value expression_value(struct unit *unit, LLVMValueRef expression) {
  LLVMOpcode opcode = LLVMGetConstOpcode(expression);
  if (opcode == LLVMGetElementPtr)
    return element_address(unit, expression);
  LLVMValueRef first = LLVMGetOperand(expression, 0);
  struct value a = constant_leaf(unit, first, 0), b = {0};
  if (LLVMGetNumOperands(expression) > 1)
    b = constant_leaf(unit, LLVMGetOperand(expression, 1), 0);
  uint64_t x_origin = a.tag, y_origin = b.tag, mixed = MIXED_ORIGIN;
  if (!value_is_term(a) && !value_is_term(b) && type_lanes(LLVMTypeOf(first)) == 1)
    switch (opcode) {
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
    case LLVMIntToPtr:
    case LLVMPtrToInt:
    case LLVMTrunc:
      return type_width(unit, LLVMTypeOf(expression)) >= unit->pointer_width
                 ? a
                 : value_pointer(a.bits, mixed);
    case LLVMAdd: return value_pointer(a.bits + b.bits, SUM_ORIGIN);
    case LLVMSub: return value_pointer(a.bits - b.bits, DIFFERENCE_ORIGIN);
    case LLVMMul: return value_pointer(a.bits * b.bits, mixed);
    case LLVMXor: return value_pointer(a.bits ^ b.bits, mixed);
    default: break;
    }
  unit_unsupported(unit, "a constant expression with opcode %d", opcode);
  return value_word(0);
}

static struct value taken_address(struct unit *unit, LLVMValueRef global) {
  struct value address = symbol_address(unit, global);
  const struct function *function = program_function_at(unit->program, address.bits);
  if (function)
    unit->program->functions.at[function - unit->program->functions.at].is_address_taken = true;
  return address;
}

static struct value scalar_value(struct unit *unit, LLVMValueRef constant) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  unsigned width = type_width(unit, type);
  switch (LLVMGetValueKind(constant)) {
  case LLVMConstantIntValueKind:
    return width <= 64 ? value_word(LLVMConstIntGetZExtValue(constant))
                       : wide_integer(unit, constant, width);
  case LLVMConstantFPValueKind:
    return scalar_value(
        unit, LLVMConstBitCast(constant, LLVMIntTypeInContext(LLVMGetTypeContext(type), width)));
  case LLVMConstantPointerNullValueKind: return value_word(0);
  case LLVMUndefValueValueKind:
  case LLVMPoisonValueValueKind: return value_unset(unit->program->terms, width);
  case LLVMFunctionValueKind:
  case LLVMGlobalVariableValueKind:
  case LLVMGlobalAliasValueKind: return taken_address(unit, constant);
  case LLVMBlockAddressValueKind:
    return value_word(symbol_label(unit, LLVMGetBlockAddressBasicBlock(constant)));
  case LLVMConstantExprValueKind: {
    struct value value = expression_value(unit, constant);
    return value_is_term(value) || width > 64
               ? integer(unit, width, value.bits)
               : value_pointer(value.bits & width_mask(width), value.tag);
  }
  default: unit_unsupported(unit, "an indirect function or a constant of an unknown kind");
  }
  return integer(unit, width, 0);
}

struct value constant_leaf(struct unit *unit, LLVMValueRef constant, uint32_t leaf) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  uint64_t count = type_element_count(type);
  if (!count)
    return type_leaves(unit, type)->count ? scalar_value(unit, constant) : value_word(0);
  for (unsigned i = 0; i < count; i++) {
    uint32_t inside = type_leaves(unit, type_element(type, i))->count;
    LLVMValueRef element = leaf < inside ? LLVMGetAggregateElement(constant, i) : NULL;
    if (element)
      return constant_leaf(unit, element, leaf);
    leaf -= inside;
  }
  unit_unsupported(unit, "a constant expression of vector type");
  return value_word(0);
}

static uint8_t *global_bytes(struct unit *unit, uint32_t index) {
  struct global *global = &unit->program->globals.at[index];
  if (!global->bytes)
    global->bytes = xcalloc(global->size, 1);
  return global->bytes;
}

void constant_store(struct unit *unit, uint32_t global, uint64_t offset, struct value value,
                    unsigned width) {
  struct terms *terms = unit->program->terms;
  uint8_t *bytes = global_bytes(unit, global) + offset;
  for (unsigned low = 0; low < width; low += 8)
    *bytes++ = value_is_term(value)
                   ? (uint8_t)term_constant_value(
                         terms, term_extract(terms, value.term, low, min_u64(8, width - low)))
                   : (uint8_t)(value.bits >> low);
  if (origin_names_object(value_origin(value)) && width == unit->pointer_width)
    VECTOR_PUSH(unit->program->globals.at[global].pointers,
                (struct relocation){offset, value_origin(value)});
}

static void initialize(struct unit *unit, uint32_t global, uint64_t offset, LLVMValueRef constant) {
  if (LLVMIsNull(constant) || LLVMIsUndef(constant))
    return;
  LLVMTypeRef type = LLVMTypeOf(constant);
  if (LLVMIsAConstantDataArray(constant) && LLVMIsConstantString(constant)) {
    size_t length;
    const char *text = LLVMGetAsString(constant, &length);
    memcpy(global_bytes(unit, global) + offset, text, length);
    return;
  }
  uint64_t count = type_element_count(type);
  if (!count) {
    constant_store(unit, global, offset, constant_leaf(unit, constant, 0), type_width(unit, type));
    return;
  }
  if (LLVMIsAConstantExpr(constant) || type_width(unit, type) % 8) {
    unit_unsupported(unit, "a vector initializer that is not a list of whole bytes");
    return;
  }
  for (unsigned i = 0; i < count; i++)
    initialize(unit, global, offset + type_element_offset(unit, type, i),
               LLVMGetAggregateElement(constant, i));
}

void constant_initialize(struct unit *unit, uint32_t global, uint64_t offset,
                         LLVMValueRef initializer) {
  if (!unit->too_large)
    initialize(unit, global, offset, initializer);
}
