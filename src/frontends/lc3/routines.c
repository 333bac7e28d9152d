#include "frontends/lc3/routines.h"

// Where the instruction may go within its subroutine. Returns how many places there are.
static unsigned successors(const struct lc3_image *image, uint16_t address, uint16_t next[2]) {
  const struct lc3_word *word = image_code(image, address);
  enum lc3_opcode opcode = lc3_opcode(word);
  unsigned codes = opcode == LC3_BR ? word->value >> 9 & 7 : 0, count = 0;
  bool stops = opcode == LC3_JMP || opcode == LC3_RTI || codes == 7 ||
               word->value == (LC3_TRAP << 12 | LC3_HALT);
  if (codes && image_code(image, lc3_target(word, 9)))
    next[count++] = lc3_target(word, 9);
  if (!stops && image_code(image, address + 1U))
    next[count++] = (uint16_t)(address + 1);
  return count;
}

// An instruction is visited when it gets its owner and when it proves shared, so at most twice.
static void flood(const struct lc3_image *image, struct lc3_routines *routines, uint16_t first) {
  u32_vector stack = {0};
  if (image_code(image, first))
    VECTOR_PUSH(stack, first);
  while (stack.count) {
    uint16_t address = (uint16_t)VECTOR_POP(stack), next[2];
    if (!routines->is_reached[address])
      routines->owner[address] = first;
    else if (routines->owner[address] == first || routines->is_shared[address])
      continue;
    routines->is_shared[address] = routines->is_reached[address];
    routines->is_reached[address] = true;
    for (unsigned count = successors(image, address, next); count--;)
      VECTOR_PUSH(stack, next[count]);
  }
  VECTOR_FREE(stack);
}

struct lc3_routines *lc3_find_routines(const struct lc3_image *image) {
  struct lc3_routines *routines = xcalloc(1, sizeof *routines);
  u32_vector entries = {0};
  VECTOR_PUSH(entries, image->entry);
  for (uint32_t address = 0; address < LC3_WORDS; address++) {
    const struct lc3_word *word = image_code(image, address);
    if (word && lc3_opcode(word) == LC3_JSR && word->value & 0x800)
      VECTOR_PUSH(entries, lc3_target(word, 11));
  }
  VECTOR_EACH (entry, entries)
    flood(image, routines, (uint16_t)*entry);
  for (uint32_t address = 0; address < LC3_WORDS; address++)
    if (!routines->is_reached[address] && image_code(image, address)) // by JSRR or JMP, if at all
      flood(image, routines, (uint16_t)address);
  VECTOR_EACH (entry, entries)
    routines->starts_sharing[*entry] = routines->is_shared[*entry];
  for (uint32_t address = 0; address < LC3_WORDS; address++) {
    uint16_t next[2];
    if (routines->is_reached[address] && !routines->is_shared[address])
      for (unsigned count = successors(image, (uint16_t)address, next); count--;)
        routines->starts_sharing[next[count]] |= routines->is_shared[next[count]];
  }
  VECTOR_FREE(entries);
  return routines;
}

const char *lc3_routine_name(const struct lc3_image *image, uint16_t first) {
  const struct lc3_word *word = image->words[first];
  uintptr_t name = word ? map_get(&word->source->labels, first + 1U) : 0;
  return first == image->entry ? "main" : name ? (const char *)name : "";
}
