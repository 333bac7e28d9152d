#include "frontends/x86/meaning/lifter.h"

bool decode(const struct image *image, uint64_t address, ZydisDecodedInstruction *instruction,
            ZydisDecodedOperand *operands) {
  const struct range *code = image_code(image, address);
  ZydisDecoder decoder;
  ZydisDecoderContext context;
  if (image->is_32_bit)
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LEGACY_32, ZYDIS_STACK_WIDTH_32);
  else
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_MPX, false);
  return code &&
         ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, &context,
                                                    image_bytes(image, address, 0),
                                                    code->end - address, instruction)) &&
         (!operands || ZYAN_SUCCESS(ZydisDecoderDecodeOperands(
                           &decoder, &context, instruction, operands, instruction->operand_count)));
}

static bool is_supported(const ZydisDecodedOperand *of) {
  if (of->type == ZYDIS_OPERAND_TYPE_MEMORY)
    return of->mem.segment != ZYDIS_REGISTER_GS ||
           (!of->mem.base && !of->mem.index && of->mem.disp.value >= FRAGMENT_SLOTS &&
            of->mem.disp.value < FRAGMENT_SLOTS_END);
  if (of->type != ZYDIS_OPERAND_TYPE_REGISTER)
    return of->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
  ZydisRegisterClass class = ZydisRegisterGetClass(of->reg.value);
  return (class >= ZYDIS_REGCLASS_GPR8 && class <= ZYDIS_REGCLASS_X87) ||
         class == ZYDIS_REGCLASS_XMM || class == ZYDIS_REGCLASS_YMM;
}

const struct meaning *meaning_of(const ZydisDecodedInstruction *instruction,
                                 const ZydisDecodedOperand *operands) {
  static const struct meaning *const tables[] = {integer_meanings, control_meanings, bit_meanings,
                                                 shuffle_meanings, vector_meanings,  float_meanings,
                                                 x87_meanings,     cipher_meanings};
  if ((instruction->encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY &&
       instruction->encoding != ZYDIS_INSTRUCTION_ENCODING_VEX) ||
      instruction->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR)
    return NULL;
  for (unsigned i = 0; i < instruction->operand_count_visible; i++)
    if (!is_supported(&operands[i]))
      return NULL;
  // MOVSD and CMPSD are the names of two instructions each.
  if (instruction->meta.category == ZYDIS_CATEGORY_STRINGOP)
    return instruction->address_width == 64 && !(instruction->attributes & ZYDIS_ATTRIB_HAS_SEGMENT)
               ? &string_meanings[instruction->mnemonic]
               : NULL;
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    if (tables[i][instruction->mnemonic].lift)
      return &tables[i][instruction->mnemonic];
  return NULL;
}

void lifter_give_up(struct lifter *lifter, const char *why) {
  lifter->transfer = TRANSFER_UNSUPPORTED;
  lifter->why = why;
}

// Compilers add or OR a zero to the stack with a lock, which is quicker than MFENCE.
static bool is_fence(const struct lifter *lifter) {
  const ZydisDecodedOperand *operands = lifter->operands;
  return lifter->instruction.attributes & ZYDIS_ATTRIB_HAS_LOCK &&
         (lifter->instruction.mnemonic == ZYDIS_MNEMONIC_OR ||
          lifter->instruction.mnemonic == ZYDIS_MNEMONIC_ADD) &&
         operands[0].mem.base == ZYDIS_REGISTER_RSP &&
         operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE && !operands[1].imm.value.u;
}

void lift_instruction(struct lifter *lifter) {
  lifter->graph->place = (uint32_t)(lifter->address - lifter->image->range.start);
  lifter->transfer = TRANSFER_NONE;
  lifter->memory = 0;
  lifter->next = lifter->address;
  if (!decode(lifter->image, lifter->address, &lifter->instruction, lifter->operands)) {
    lifter_give_up(lifter, image_code(lifter->image, lifter->address)
                               ? "bytes that are no instruction"
                               : "code that the program may have written");
    return;
  }
  lifter->next += lifter->instruction.length;
  const struct fragment *fragment = lifter->link->fragment;
  if (fragment && !fragment_may_run(fragment, (struct range){lifter->address, lifter->next})) {
    lifter_give_up(lifter, "inline assembly that needs a linker, or jumps to another statement");
    return;
  }
  if (is_fence(lifter))
    return;
  const struct meaning *meaning = meaning_of(&lifter->instruction, lifter->operands);
  if (meaning && meaning->lift)
    meaning->lift(lifter, meaning);
  else
    lifter_give_up(lifter, NULL);
}

void lifter_settle(struct lifter *lifter) {
  for (enum part flag = FLAG_CARRY; flag <= FLAG_LESS; flag++)
    if (lifter->flags.mask >> (flag - FLAG_CARRY) & 1)
      set_part(lifter, flag, get_flag(lifter, flag));
  PARTS_EACH(part, lifter->changed)
  if (half_of(part) != PART_COUNT)
    set_part(lifter, half_of(part), EXTRACT(lifter->values[part], 0, 32));
}

ref get_part(struct lifter *lifter, enum part part) {
  if (parts_have(lifter->clobbered, part))
    return NUMBER(part_width(part), 0);
  if (!lifter->values[part])
    lifter->values[part] = node_leaf(lifter->graph, NODE_ENTRY, part_width(part), part);
  return lifter->values[part];
}

void set_part(struct lifter *lifter, enum part part, ref value) {
  struct parts own = {0};
  parts_add(&own, part);
  lifter->values[part] = value;
  lifter->changed = parts_union(lifter->changed, own);
  lifter->clobbered = parts_without(lifter->clobbered, own);
  if (part < GENERAL_HALVES)
    lifter->unsaved &= ~(1U << part);
}

void clobber_parts(struct lifter *lifter, struct parts parts) {
  lifter->flags = (struct pending_flags){0};
  lifter->changed = parts_without(lifter->changed, parts);
  lifter->clobbered = parts_union(lifter->clobbered, parts);
}

static ref result_of(struct lifter *lifter, ref call, unsigned width) {
  return width ? node_add(lifter->graph,
                          (struct node){.kind = NODE_RESULT, .width = width, .in = {call}})
               : call;
}

ref lifter_call(struct lifter *lifter, uint32_t key, unsigned width, unsigned flags,
                const ref *arguments, size_t count) {
  if (key == KEY_NONE) {
    lifter_give_up(lifter, NULL);
    return NUMBER(width ? width : 1, 0);
  }
  struct node call = {.kind = NODE_CALL, .flags = NODE_IS_EFFECT | flags, .value = key};
  return result_of(lifter, node_add_list(lifter->graph, call, arguments, count), width);
}

ref lifter_builtin(struct lifter *lifter, const char *name, unsigned width, const ref *arguments,
                   size_t count) {
  struct node call = {.kind = NODE_BUILTIN, .flags = NODE_IS_EFFECT, .width = width, .text = name};
  return result_of(lifter, node_add_list(lifter->graph, call, arguments, count), width);
}

void lifter_check(struct lifter *lifter, enum check check, ref condition) {
  struct node node = {.kind = NODE_CHECK, .op = check, .flags = NODE_IS_EFFECT};
  if (node_is_number(lifter->graph, condition, 1))
    return;
  bool is_bound = node_is(lifter->graph, condition, OP_ULT);
  node.in[0] = is_bound ? node_at(lifter->graph, condition)->in[0] : NOT(condition);
  node.in[1] = is_bound ? node_at(lifter->graph, condition)->in[1] : NUMBER(1, 1);
  node_add(lifter->graph, node);
}

void lifter_require(struct lifter *lifter, ref condition, const char *why) {
  if (!node_is_number(lifter->graph, condition, 1))
    node_add(lifter->graph,
             (struct node){
                 .kind = NODE_REQUIRE, .flags = NODE_IS_EFFECT, .in = {condition}, .text = why});
}
