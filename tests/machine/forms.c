// Writes assembly with a function for each form of instruction that the lifter supports. It finds
// them by decoding every opcode. Each function loads the registers from a struct state, runs the
// instruction, and stores them; see check_forms.c.
#include "forms.h"
#include "frontends/x86/meaning/lifter.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct candidate {
  uint8_t bytes[24];
  ZydisDecodedInstruction instruction;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

struct writer {
  struct map seen;
  uint64_t random;
  unsigned count;
};

static const char *const generals[] = {"rax", "rcx", "rdx", "rbx", NULL, "rbp", "rsi", "rdi"};

static bool is_among(const struct candidate *candidate, const char *names) {
  char word[40];
  snprintf(word, sizeof word, " %s ", ZydisMnemonicGetString(candidate->instruction.mnemonic));
  return strstr(names, word);
}

static bool is_x87(const struct candidate *candidate) {
  return candidate->instruction.opcode_map == ZYDIS_OPCODE_MAP_DEFAULT &&
         (candidate->instruction.opcode & 0xf8) == 0xd8;
}

static bool is_tested_register(ZydisRegister name) {
  ZydisRegisterClass class = ZydisRegisterGetClass(name);
  if (class >= ZYDIS_REGCLASS_GPR8 && class <= ZYDIS_REGCLASS_GPR64)
    return general_register(name) < COUNT_OF(generals) && general_register(name) != RSP;
  return ZydisRegisterGetId(name) < (class == ZYDIS_REGCLASS_X87 ? 3 : STATE_VECTORS);
}

// What jumps, uses the stack or asks the machine is left to whole programs. The control and status
// words of x87 are used round other instructions.
static bool can_be_tested(const struct candidate *candidate) {
  const ZydisDecodedInstruction *instruction = &candidate->instruction;
  const struct meaning *meaning = meaning_of(instruction, candidate->operands);
  if (!meaning || !meaning->lift ||
      is_among(
          candidate,
          " call ret jmp push pop pushfq popfq leave ud0 ud1 ud2 int3 hlt cpuid rdtsc "
          "rdtscp syscall fnstsw fldcw ldmxcsr stmxcsr vldmxcsr vstmxcsr ffree ffreep emms "
          "rdsspd rdsspq xgetbv rcpps rcpss rsqrtps rsqrtss vrcpps vrcpss vrsqrtps vrsqrtss ") ||
      instruction->meta.isa_ext == ZYDIS_ISA_EXT_VAES ||
      instruction->meta.isa_ext == ZYDIS_ISA_EXT_VPCLMULQDQ ||
      (is_among(candidate, " nop ") && instruction->opcode < 0x1f) ||
      (is_among(candidate, " bswap ") && instruction->operand_width == 16) ||
      (is_among(candidate, " div idiv ") && instruction->raw.modrm.mod == 3 &&
       instruction->raw.modrm.rm != RCX) ||
      (instruction->meta.category == ZYDIS_CATEGORY_COND_BR && instruction->raw.prefix_count))
    return false;
  for (unsigned i = 0; i < instruction->operand_count_visible; i++) {
    const ZydisDecodedOperand *of = &candidate->operands[i];
    if (of->type == ZYDIS_OPERAND_TYPE_REGISTER && !is_tested_register(of->reg.value))
      return false;
    if (of->type == ZYDIS_OPERAND_TYPE_MEMORY &&
        of->visibility == ZYDIS_OPERAND_VISIBILITY_EXPLICIT &&
        ((of->mem.base == ZYDIS_REGISTER_R15) == is_among(candidate, " lea ") ||
         (of->mem.index && of->mem.type == ZYDIS_MEMOP_TYPE_MEM)))
      return false;
  }
  return true;
}

// It matters whether a register is a high byte, and which operands are the same.
static uint64_t form_key(const struct candidate *candidate) {
  const ZydisDecodedInstruction *instruction = &candidate->instruction;
  uint64_t key =
      digest_add(instruction->mnemonic, instruction->opcode << 8 | instruction->operand_width);
  key = digest_add(key, instruction->attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE |
                                                   ZYDIS_ATTRIB_HAS_REPNE | ZYDIS_ATTRIB_HAS_LOCK));
  for (unsigned i = 0; i < instruction->operand_count_visible; i++) {
    const ZydisDecodedOperand *of = &candidate->operands[i];
    ZydisRegister name = of->type == ZYDIS_OPERAND_TYPE_REGISTER ? of->reg.value : 0;
    bool is_repeated = i && name && candidate->operands[i - 1].reg.value == name;
    key = digest_add(key, (uint64_t)of->size << 16 | of->type << 8 | is_repeated << 2 |
                              (name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH) << 1 |
                              (of->type == ZYDIS_OPERAND_TYPE_MEMORY && of->mem.index));
  }
  return key | 1;
}

static void move_state(bool stores, bool has_vectors) {
  for (size_t i = 0; i < COUNT_OF(generals); i++)
    if (generals[i])
      printf(stores ? "mov [r15+%2$zu], %1$s\n" : "mov %s, [r15+%zu]\n", generals[i],
             STATE_OFFSET(generals) + 8 * i);
  for (size_t i = 0; has_vectors && i < STATE_VECTORS; i++)
    printf(stores ? "vmovdqu [r15+%2$zu], ymm%1$zu\n" : "vmovdqu ymm%zu, [r15+%zu]\n", i,
           STATE_OFFSET(vectors) + 32 * i);
}

static const char *whole_name(const ZydisDecodedOperand *of) {
  return generals[general_register(of->reg.value)];
}

// These keep addresses within the state, and results defined.
static void write_prelude(const struct candidate *candidate) {
  const ZydisDecodedOperand *operands = candidate->operands;
  if (candidate->instruction.meta.category == ZYDIS_CATEGORY_STRINGOP)
    puts("and ecx, 3\nand esi, 15\nand edi, 15\nadd rsi, r15\nadd rdi, r15");
  if (is_among(candidate, " maskmovdqu vmaskmovdqu "))
    puts("mov rdi, r15");
  if (is_among(candidate, " xlat "))
    puts("and al, 31\nmov rbx, r15");
  if (is_among(candidate, " bt bts btr btc ") && operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY &&
      operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER)
    printf("shl %1$s, 56\nsar %1$s, 56\n", whole_name(&operands[1]));
  if (is_among(candidate, " bsf bsr "))
    printf("shl %1$s, 32\nshr %1$s, 32\n", whole_name(&operands[0]));
  if (is_among(candidate, " shld shrd ") && operands[0].size == 16)
    puts("and cl, 15");
  if (operands[1].type == ZYDIS_OPERAND_TYPE_MEMORY &&
      operands[1].mem.type == ZYDIS_MEMOP_TYPE_VSIB)
    printf("vpcmpeqd ymm4, ymm4, ymm4\nvpsrlq ymm4, ymm4, 61\nvpand ymm%1$d, ymm%1$d, ymm4\n",
           ZydisRegisterGetId(operands[1].mem.index));
  for (size_t i = 0; is_x87(candidate) && i < STATE_FLOATS; i++)
    printf("fld tbyte ptr [r15+%zu]\n", STATE_OFFSET(floats) + 16 * i);
  if (is_among(candidate, " fist fistp frndint "))
    printf("fldcw [r15+%zu]\n", STATE_OFFSET(control));
}

static void write_postlude(const struct candidate *candidate) {
  if (candidate->instruction.meta.category == ZYDIS_CATEGORY_STRINGOP)
    puts("sub rsi, r15\nsub rdi, r15");
  if (is_among(candidate, " maskmovdqu vmaskmovdqu "))
    puts("xor edi, edi");
  if (is_among(candidate, " xlat "))
    puts("xor ebx, ebx");
  if (!is_x87(candidate))
    return;
  if (is_among(candidate, " fcom fcomp fcompp fucom fucomp fucompp ficom ficomp ftst fxam "))
    printf("fnstsw [r15+%1$zu]\nand word ptr [r15+%1$zu], 0x4700\n", STATE_OFFSET(status));
  printf("fldcw [r15+%zu]\n", STATE_OFFSET(usual_control));
  for (size_t i = 0; i < STATE_FLOATS - 2; i++)
    printf("fstp tbyte ptr [r15+%zu]\n", STATE_OFFSET(floats) + 16 * i);
  puts("ffree st(0)\nffree st(1)\nffree st(2)");
}

static void write_form(struct writer *writer, const struct candidate *candidate) {
  const ZydisDecodedInstruction *instruction = &candidate->instruction;
  bool has_vectors = instruction->meta.isa_ext != ZYDIS_ISA_EXT_BASE && !is_x87(candidate);
  printf(".text\nform%u:\npush r15\npush rbx\npush rbp\nmov r15, rdi\n", writer->count);
  move_state(false, has_vectors);
  write_prelude(candidate);
  printf("push [r15+%zu]\npopfq\n", STATE_OFFSET(flags));
  for (unsigned i = 0; i < instruction->length; i++)
    printf(".byte %u\n", candidate->bytes[i]);
  if (instruction->meta.category == ZYDIS_CATEGORY_COND_BR)
    puts("not rax");
  printf("pushfq\npop [r15+%zu]\ncld\n", STATE_OFFSET(flags));
  write_postlude(candidate);
  move_state(true, has_vectors);
  puts("pop rbp\npop rbx\npop r15\nret");
  ZydisDisassembledInstruction text;
  ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, 0, candidate->bytes, instruction->length,
                        &text);
  int divides = is_among(candidate, " div ") - is_among(candidate, " idiv ");
  // An overflow that is shifted out of a byte or a word is undefined too.
  unsigned undefined = instruction->cpu_flags->undefined |
                       (is_among(candidate, " shl shr ") && instruction->operand_width < 32);
  printf(".section .rodata\ntext%1$u: .asciz \"%2$s\"\n.data\n.quad form%1$u, text%1$u\n.long "
         "%3$u, %4$d\n",
         writer->count++, text.text, undefined, divides * instruction->operand_width);
}

static bool decode_candidate(struct candidate *candidate) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_MPX, false);
  return ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, candidate->bytes, sizeof candidate->bytes,
                                             &candidate->instruction, candidate->operands));
}

// Half of the immediates are small, since most are counts.
static void consider(struct writer *writer, const uint8_t *bytes, size_t count) {
  enum { IMMEDIATES = 4, SKIPPED_BYTES = 3, MASK_REGISTER = 3 << 4 };
  struct candidate candidate = {0};
  memcpy(candidate.bytes, bytes, count);
  if (!decode_candidate(&candidate) || !can_be_tested(&candidate) ||
      (*map_slot(&writer->seen, form_key(&candidate)))++)
    return;
  const struct ZydisDecodedInstructionRawImm_ immediate = candidate.instruction.raw.imm[0];
  bool names_register = is_among(&candidate, " vpblendvb vblendvps vblendvpd ");
  for (unsigned i = 0;
       i < (immediate.size && !immediate.is_relative && !names_register ? IMMEDIATES : 1); i++) {
    uint64_t value = writer->random = digest_add(writer->random, 0);
    if (i % 2 || (is_among(&candidate, " shld shrd ") && candidate.instruction.operand_width == 16))
      value %= i == 1 ? 3 : 16;
    value = immediate.is_relative ? SKIPPED_BYTES : names_register ? MASK_REGISTER : value;
    memcpy(candidate.bytes + immediate.offset, &value, immediate.size / 8);
    decode_candidate(&candidate);
    write_form(writer, &candidate);
  }
}

// Memory is at R15, and LEA's is anywhere else.
static void consider_operands(struct writer *writer, uint8_t *bytes, size_t count,
                              bool has_memory) {
  enum { REGISTERS = 0xc0, AT_R15 = 7, WITH_INDEX = 4, PLUS_BYTE = 0x40 };
  bool is_x87_opcode = (bytes[count - 1] & 0xf8) == 0xd8;
  for (uint8_t reg = 0; reg < 8; reg++)
    for (uint8_t rm = 0; rm < 8; rm++) {
      bool is_register =
          !has_memory && (rm != WITH_INDEX || is_x87_opcode || bytes[count - 1] != 0x8d);
      if (has_memory && rm != AT_R15 && rm != WITH_INDEX)
        continue;
      bytes[count] = (uint8_t)((is_register  ? REGISTERS
                                : has_memory ? 0
                                             : PLUS_BYTE) |
                               reg << 3 | rm);
      bytes[count + 1] = rm != WITH_INDEX ? 0 : 2 << 6 | 1 << 3 | AT_R15;
      bytes[count + 2] = is_register || has_memory ? 0 : 0xf3;
      consider(writer, bytes, count + 3);
    }
}

static void consider_legacy(struct writer *writer, unsigned opcode, unsigned variant) {
  static const char *const prefixes[] = {"",     "\x66",     "\xf2",    "\xf3",
                                         "\xf0", "\x66\xf2", "\x66\xf3"};
  static const char *const escapes[] = {"", "\x0f", "\x0f\x38", "\x0f\x3a"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
    uint8_t bytes[16];
    char rex[] = {(char)(variant & 3 ? 0x40 | (variant & 2) << 2 | (variant & 1) : 0), 0};
    size_t count = (size_t)snprintf((char *)bytes, sizeof bytes, "%s%s%s", prefixes[i], rex,
                                    escapes[variant / 4]);
    bytes[count++] = (uint8_t)opcode;
    consider_operands(writer, bytes, count, variant & 1);
  }
}

static void consider_vex(struct writer *writer, unsigned opcode, unsigned variant) {
  for (unsigned rest = 0; variant / 4 && rest < 16; rest++) {
    uint8_t bytes[16] = {0xc4, (uint8_t)(0xc0 | !(variant & 1) << 5 | variant / 4),
                         (uint8_t)((variant & 2) << 6 | (rest & 8 ? 15 : 13) << 3 | (rest & 7)),
                         (uint8_t)opcode};
    consider_operands(writer, bytes, 4, variant & 1);
  }
}

static bool is_prefix(unsigned byte) {
  return (byte & 0xf0) == 0x40 ||
         memchr("\x0f\x26\x2e\x36\x3e\x62\x64\x65\x66\x67\xc4\xc5\xf0\xf2\xf3", (int)byte, 15);
}

int main(void) {
  struct writer writer = {0};
  puts(".intel_syntax noprefix\n.section .note.GNU-stack, \"\"\n.data\n.globl forms\nforms:");
  for (unsigned variant = 0; variant < 16; variant++)
    for (unsigned opcode = 0; opcode < 256; opcode++) {
      if (variant / 4 || !is_prefix(opcode))
        consider_legacy(&writer, opcode, variant);
      consider_vex(&writer, opcode, variant);
    }
  puts(".data\n.quad 0");
  map_free(&writer.seen);
  return 0;
}
