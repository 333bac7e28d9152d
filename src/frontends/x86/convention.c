#include "frontends/x86/convention.h"

const enum part integer_arguments[INTEGER_ARGUMENTS] = {RDI, RSI, RDX, RCX, R8, R9};

static bool place_in_registers(struct passages *all, struct typed_value value, bool is_result,
                               struct passage *first) {
  static const enum part integer_results[] = {RAX, RDX};
  unsigned words = (value.width + 63) / 64;
  if (value.class == CLASS_INTEGER && words <= 2 &&
      all->integers + words <= (is_result ? 2 : INTEGER_ARGUMENTS)) {
    for (unsigned i = 0; i < words; i++)
      first->parts[i] = (is_result ? integer_results : integer_arguments)[all->integers++];
    return true;
  }
  if (value.class == CLASS_VECTOR && all->vectors < (is_result ? 2 : VECTOR_ARGUMENTS)) {
    first->parts[0] = vector_word(all->vectors++, 0);
    first->parts[1] = first->parts[0] + 1;
    return true;
  }
  if (value.class != CLASS_X87 || !is_result || all->x87s == 2)
    return false;
  first->parts[0] = X87_MANTISSAS + all->x87s;
  first->parts[1] = X87_EXPONENTS + all->x87s++;
  return true;
}

void prototype_add(struct prototype *prototype, struct typed_value value, bool is_result) {
  struct passages *all = is_result ? &prototype->results : &prototype->arguments;
  struct passage first = {.width = value.width, .is_signed = value.is_signed, .size = value.size};
  if (!place_in_registers(all, value, is_result, &first)) {
    uint64_t alignment = max_u64(value.alignment, 8);
    first.way = value.class == CLASS_COPY ? POINTS_AT_STACK : ON_STACK;
    first.offset = (all->stack_bytes + alignment - 1) & -alignment;
    all->stack_bytes = first.offset + (value.size + 7) / 8 * 8;
    prototype->is_unsupported |= is_result;
  }
  prototype->is_unsupported |=
      value.width * value.count > 128 || !value.width || (value.count > 1 && value.width % 8);
  for (uint32_t lane = 0; lane < value.count; lane++) {
    struct passage passage = first;
    passage.parts[0] += lane * value.width / 64;
    passage.shift = lane * value.width % 64;
    passage.offset += lane * value.width / 8;
    VECTOR_PUSH(all->list, passage);
  }
}

void prototype_free(struct prototype *prototype) {
  VECTOR_FREE(prototype->arguments.list);
  VECTOR_FREE(prototype->results.list);
}

// RAX counts the vectors of a variadic call.
struct parts convention_arguments(void) {
  struct parts set = {0};
  parts_add(&set, RAX);
  parts_add(&set, STACK_ARGUMENTS);
  for (unsigned i = 0; i < INTEGER_ARGUMENTS; i++)
    parts_add(&set, integer_arguments[i]);
  for (unsigned i = 0; i < 2 * VECTOR_ARGUMENTS; i++)
    parts_add(&set, vector_word(i / 2, i % 2));
  return set;
}

struct parts convention_results(bool with_rare_ones) {
  static const enum part usual[] = {RAX, RDX, VECTORS, VECTORS + 1, VECTORS + VECTOR_WORDS};
  static const enum part rare[] = {VECTORS + 2,       VECTORS + 3,   X87_MANTISSAS,
                                   X87_MANTISSAS + 1, X87_EXPONENTS, X87_EXPONENTS + 1};
  struct parts set = {0};
  for (size_t i = 0; i < COUNT_OF(usual); i++)
    parts_add(&set, usual[i]);
  for (size_t i = 0; with_rare_ones && i < COUNT_OF(rare); i++)
    parts_add(&set, rare[i]);
  return set;
}

struct parts convention_clobbers(void) {
  struct parts set = {{UINT64_MAX, UINT64_MAX, (UINT64_C(1) << (STACK_ARGUMENTS - 128)) - 1}};
  uint64_t preserved = 1 << RBX | 1 << RSP | 1 << RBP | 0xf << R12;
  set.words[0] &= ~(preserved | preserved << GENERAL_HALVES);
  return set;
}
