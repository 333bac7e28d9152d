#include "frontends/llvm/input/library_mark.h"

#include "base/alloc.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

#define MARK_METADATA "tine.library"

// A mark is three texts, each with its NUL. The first has a byte for each other field.
enum { TEXT_FIELDS, TEXT_PATH, TEXT_NAME, TEXT_COUNT };

void library_mark_set(LLVMModuleRef module, struct library_mark mark) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  const char fields[] = {(char)('0' + mark.kind), (char)('0' + mark.is_needed), '\0'};
  const char *texts[TEXT_COUNT] = {fields, mark.path, mark.name};
  LLVMMetadataRef operands[TEXT_COUNT];
  for (size_t i = 0; i < TEXT_COUNT; i++)
    operands[i] = LLVMMDStringInContext2(context, texts[i], strlen(texts[i]) + 1);
  LLVMAddNamedMetadataOperand(
      module, MARK_METADATA,
      LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, operands, TEXT_COUNT)));
}

static struct library_mark read_mark(LLVMValueRef node) {
  LLVMValueRef operands[TEXT_COUNT];
  const char *texts[TEXT_COUNT];
  if (LLVMGetMDNodeNumOperands(node) != TEXT_COUNT)
    return (struct library_mark){0};
  LLVMGetMDNodeOperands(node, operands);
  for (size_t i = 0; i < TEXT_COUNT; i++) {
    unsigned size = 0;
    texts[i] = operands[i] ? LLVMGetMDString(operands[i], &size) : NULL;
    if (!size || texts[i][size - 1] || (i == TEXT_FIELDS && size != 3))
      return (struct library_mark){0};
  }
  return (struct library_mark){texts[TEXT_FIELDS][0] == '0' + LIBRARY_PLUGIN ? LIBRARY_PLUGIN
                                                                             : LIBRARY_LINKED,
                               texts[TEXT_FIELDS][1] != '0', texts[TEXT_PATH], texts[TEXT_NAME]};
}

struct library_mark library_mark_of(LLVMModuleRef module) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, MARK_METADATA);
  if (!count)
    return (struct library_mark){0};
  LLVMValueRef *nodes = (LLVMValueRef *)xcalloc(count, sizeof(LLVMValueRef));
  LLVMGetNamedMetadataOperands(module, MARK_METADATA, nodes);
  struct library_mark mark = read_mark(nodes[count - 1]);
  free((void *)nodes);
  return mark;
}
