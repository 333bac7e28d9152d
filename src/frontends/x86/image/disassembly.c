#include "frontends/x86/image/disassembly.h"

#include "base/system/file.h"
#include "frontends/x86/meaning/lifter.h"

struct image *disassembly_open(const char *path) {
  return file_is_regular(path) ? image_open_alone(path, &(struct error){""}) : NULL;
}

void disassembly_close(struct image *image) {
  if (image)
    image_free(image);
}

char *disassembly_text(const struct image *image, uint32_t address) {
  static const ZyanUPointer style[][2] = {
      {ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE},
      {ZYDIS_FORMATTER_PROP_FORCE_SIZE, ZYAN_TRUE},
      {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, ZYDIS_PADDING_DISABLED},
      {ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_PADDING_DISABLED},
      {ZYDIS_FORMATTER_PROP_IMM_PADDING, ZYDIS_PADDING_DISABLED}};
  ZydisFormatter formatter;
  ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
  for (size_t i = 0; i < COUNT_OF(style); i++)
    ZydisFormatterSetProperty(&formatter, (ZydisFormatterProperty)style[i][0], style[i][1]);
  ZydisDecodedInstruction instruction;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
  char text[256];
  bool is_known = decode(image, address + image->bias, &instruction, operands) &&
                  ZYAN_SUCCESS(ZydisFormatterFormatInstruction(&formatter, &instruction, operands,
                                                               instruction.operand_count_visible,
                                                               text, sizeof text, address, NULL));
  return xstrdup(is_known ? text : "");
}

void disassembly_list_routine(struct image *image, uint32_t address, u32_vector *addresses) {
  const struct extent *extent = image_extent(image, address + image->bias);
  struct range range = extent ? extent->range : (struct range){0};
  size_t before = addresses->count;
  bool is_met = false;
  ZydisDecodedInstruction instruction;
  for (uint64_t at = range.start; at < range.end && decode(image, at, &instruction, NULL);
       at += instruction.length) {
    VECTOR_PUSH(*addresses, (uint32_t)(at - image->bias));
    is_met |= VECTOR_LAST(*addresses) == address;
  }
  if (is_met)
    return;
  addresses->count = before;
  VECTOR_PUSH(*addresses, address);
}
