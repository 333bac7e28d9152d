// Names Tine's section, and splits it into modules.
#include "frontends/elf/embedded.h"

#include "base/system/file.h"

#include <string.h>

static const char section_name[] = ".tine.bitcode.1";
static const char magic[] = "BC\xC0\xDE";

enum { WORD_BYTES = 4, BLOCK_HEADER_BYTES = 8 };

bool embedded_claim(const char *path, struct error *error) {
  return elf_claim_section(path, EMBEDDED_CLANG_SECTION, section_name, error);
}

bool embedded_is_unclaimed(const char *path) {
  byte_vector bytes = {0};
  span_vector sections = {0};
  if (file_is_regular(path) && file_read(path, &bytes, &(struct error){""}))
    elf_find_sections((struct span){bytes.at, bytes.count}, EMBEDDED_CLANG_SECTION, &sections);
  bool found = sections.count;
  VECTOR_FREE(sections);
  VECTOR_FREE(bytes);
  return found;
}

static bool starts_module(struct span section, size_t offset) {
  return section.count - offset >= WORD_BYTES &&
         memcmp(section.at + offset, magic, WORD_BYTES) == 0;
}

// A module is the magic number and then blocks, each with its length in its second word. No block
// starts with a zero byte, which is what a linker pads with. Returns 0 if the module is cut short.
static size_t module_end(struct span section, size_t start) {
  size_t end = start + WORD_BYTES;
  while (end < section.count && section.at[end] && !starts_module(section, end)) {
    uint32_t words = 0;
    if (section.count - end < BLOCK_HEADER_BYTES)
      return 0;
    memcpy(&words, section.at + end + WORD_BYTES, sizeof words);
    end += BLOCK_HEADER_BYTES + (size_t)words * WORD_BYTES;
  }
  return end <= section.count ? end : 0;
}

static bool split(struct span section, span_vector *modules) {
  for (size_t start = 0; start < section.count;) {
    if (!section.at[start]) {
      start++;
      continue;
    }
    size_t end = starts_module(section, start) ? module_end(section, start) : 0;
    if (!end)
      return false;
    VECTOR_PUSH(*modules, (struct span){section.at + start, end - start});
    start = end;
  }
  return true;
}

bool embedded_find(struct span file, span_vector *modules) {
  span_vector sections = {0};
  elf_find_sections(file, section_name, &sections);
  bool whole = true;
  VECTOR_EACH (section, sections)
    whole = whole && section->at && split(*section, modules);
  VECTOR_FREE(sections);
  return whole;
}

void embedded_find_wrapped(struct span file, string_vector *symbols) {
  span_vector sections = {0};
  elf_find_sections(file, EMBEDDED_WRAPPED_SECTION, &sections);
  VECTOR_EACH (section, sections)
    for (size_t start = 0, end = 0; end < section->count; end++)
      if (!section->at[end]) {
        VECTOR_PUSH(*symbols, (const char *)section->at + start);
        start = end + 1;
      }
  VECTOR_FREE(sections);
}
