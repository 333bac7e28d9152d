// The instructions that are easier to state in C. Any operand may be symbolic, so only a count is
// branched on.
#include "engine.h"

#include <stdbool.h>

void __tine_cpuid(unsigned leaf, unsigned subleaf, unsigned out[4]);

// `step` is the size of an element, and is negative if they go downwards.
void __x86_move_string(uint64_t target, uint64_t source, uint64_t count, int64_t step) {
  char *to = (char *)(uintptr_t)target, *from = (char *)(uintptr_t)source;
  if (step > 0 && (uintptr_t)to - (uintptr_t)from >= count * (uint64_t)step) {
    __tine_copy(to, from, count * (uint64_t)step);
    return;
  }
  for (; count; count--, to += step, from += step)
    __tine_copy(to, from, (size_t)(step < 0 ? -step : step));
}

void __x86_fill_string(uint64_t target, uint64_t value, uint64_t count, int64_t step) {
  char *to = (char *)(uintptr_t)target;
  if (step == 1 || (step > 0 && !__tine_is_symbolic(value) && !value)) {
    __tine_fill(to, (uint8_t)value, count * (uint64_t)step);
    return;
  }
  for (; count; count--, to += step)
    __tine_copy(to, &value, (size_t)(step < 0 ? -step : step));
}

uint32_t __x86_crc32(uint32_t sum, uint64_t data, unsigned bits) {
  for (; bits; bits--, data >>= 1)
    sum = sum >> 1 ^ (-((sum ^ (uint32_t)data) & 1) & 0x82f63b78);
  return sum;
}

// One half of the product of two polynomials whose coefficients are bits.
uint64_t __x86_carryless_product(uint64_t a, uint64_t b, unsigned is_upper) {
  uint64_t sum = 0;
  for (unsigned i = is_upper; i < 64; i++)
    sum ^= (is_upper ? a >> (64 - i) : a << i) & -(b >> i & 1);
  return sum;
}

// Processors approximate RCPSS and RSQRTSS, each in its own way.
void __x86_note_approximation(void) {
  __tine_unpredictable("it uses an instruction that each processor approximates in its own way");
}

// Two registers, from the one with that number on.
uint64_t __x86_cpuid(unsigned leaf, unsigned subleaf, unsigned first) {
  unsigned out[4];
  __tine_cpuid(leaf, subleaf, out);
  return (uint64_t)out[first + 1] << 32 | out[first];
}

struct text {
  int elements[16];
  unsigned length;
};

enum { ARE_WORDS = 1, ARE_SIGNED = 2, NEGATES = 0x10, ONLY_VALID = 0x20, HAVE_LENGTHS = 0x100 };
enum { EQUAL_ANY, RANGES, EQUAL_EACH, EQUAL_ORDERED };

static void read_text(struct text *text, uint64_t low, uint64_t high, int64_t length,
                      unsigned control) {
  unsigned width = control & ARE_WORDS ? 16 : 8, count = 128 / width;
  uint64_t size = length < 0 ? -(uint64_t)length : (uint64_t)length;
  text->length = control & HAVE_LENGTHS && size < count ? (unsigned)size : count;
  for (unsigned i = count; i--;) {
    uint64_t top = (i * width < 64 ? low : high) << (64 - width - i * width % 64);
    int element =
        control & ARE_SIGNED ? (int)((int64_t)top >> (64 - width)) : (int)(top >> (64 - width));
    text->elements[i] = element;
    unsigned ends = -(unsigned)(!(control & HAVE_LENGTHS) & !element);
    text->length = (text->length & ~ends) | (i & ends);
  }
}

static bool matches(const struct text *a, const struct text *b, unsigned at, unsigned count,
                    unsigned how) {
  bool is_valid = at < b->length, found = how == EQUAL_ORDERED;
  int element = b->elements[at];
  if (how == EQUAL_EACH)
    return (is_valid == (at < a->length)) & (!is_valid | (element == a->elements[at]));
  for (unsigned i = 0; how == EQUAL_ANY && i < count; i++)
    found |= is_valid & (i < a->length) & (element == a->elements[i]);
  for (unsigned i = 1; how == RANGES && i < count; i += 2)
    found |=
        is_valid & (i < a->length) & (element >= a->elements[i - 1]) & (element <= a->elements[i]);
  for (unsigned i = 0; how == EQUAL_ORDERED && at + i < count; i++)
    found &= (i >= a->length) | ((at + i < b->length) & (a->elements[i] == b->elements[at + i]));
  return found;
}

// PCMPISTRI and its kin. The matches are in the low 16 bits, and above them the two lengths.
uint32_t __x86_compare_strings(uint64_t a_low, uint64_t a_high, uint64_t b_low, uint64_t b_high,
                               int64_t a_length, int64_t b_length, unsigned control) {
  struct text a, b;
  unsigned count = control & ARE_WORDS ? 8 : 16, result = 0;
  read_text(&a, a_low, a_high, a_length, control);
  read_text(&b, b_low, b_high, b_length, control);
  for (unsigned at = 0; at < count; at++) {
    bool flips = !!(control & NEGATES) & (!(control & ONLY_VALID) | (at < b.length));
    result |= (unsigned)(matches(&a, &b, at, count, control >> 2 & 3) ^ flips) << at;
  }
  return b.length << 24 | a.length << 16 | result;
}
