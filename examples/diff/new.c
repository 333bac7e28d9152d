// A refactoring of each function in old.c. With -DFAULTY, each is subtly wrong.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef FAULTY
#define PICK(right, wrong) wrong
#else
#define PICK(right, wrong) right
#endif

unsigned count_bits(uint16_t word) {
  unsigned sums = word - (word >> 1 & 0x5555U);
  sums = (sums & 0x3333) + (sums >> 2 & 0x3333);
  sums = (sums + (sums >> 4)) & 0x0F0F;
  return (sums + (sums >> 8)) & PICK(0x1F, 0x0F);
}

uint32_t round_up(uint32_t number) {
  number -= PICK(number != 0, 1);
  for (unsigned shift = 1; shift < 32; shift *= 2)
    number |= number >> shift;
  return number + 1;
}

uint32_t midpoint(uint32_t a, uint32_t b) { return PICK((a & b) + (a ^ b) / 2, a + (b - a) / 2); }

bool has_zero_byte(uint64_t word) {
  return (word - 0x0101010101010101) & PICK(~word, (word ^ 0x7FFFFFFFFFFFFFFF)) &
         0x8080808080808080;
}

uint8_t crc8(const uint8_t *data, size_t size) {
  static const uint8_t table[16] = {0x00, 0x07, 0x0E, 0x09, 0x1C, 0x1B,
                                    0x12, 0x15, 0x38, 0x3F, 0x36, PICK(0x31, 0x13),
                                    0x24, 0x23, 0x2A, 0x2D};
  uint8_t crc = 0;
  while (size--) {
    crc ^= *data++;
    crc = (uint8_t)(crc << 4 ^ table[crc >> 4]);
    crc = (uint8_t)(crc << 4 ^ table[crc >> 4]);
  }
  return crc;
}

struct entry {
  int key, value;
};

void sort(struct entry *entries, size_t count) {
  for (size_t next = 1; next < count; next++) {
    struct entry moving = entries[next];
    size_t at = next;
    for (; at && entries[at - 1].key PICK(>, >=) moving.key; at--)
      entries[at] = entries[at - 1];
    entries[at] = moving;
  }
}

bool parse_octet(const char *text, uint8_t *octet) {
  unsigned value = 0;
  const char *at = text;
  do {
    unsigned digit = (unsigned)*at - '0';
    if (digit > 9 || (at > text && !value) || (value = value * 10 + digit) > PICK(255, 256))
      return false;
  } while (*++at);
  *octet = (uint8_t)value;
  return true;
}

int encode_utf8(uint32_t code, uint8_t bytes[static 4]) {
  if (code - 0xD800 < PICK(0x800, 0x7FF) || code >= 0x110000)
    return 0;
  int count = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  for (int i = count - 1; i; i--, code >>= 6)
    bytes[i] = (uint8_t)(0x80 | (code & 0x3F));
  bytes[0] = (uint8_t)(count == 1 ? code : 0xFF00U >> count | code);
  return count;
}

static bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

char *trim(const char *text) {
  const char *end = text + strlen(text);
  while (end > text + PICK(0, 1) && is_blank(end[-1]))
    end--;
  while (text < end - PICK(0, 1) && is_blank(*text))
    text++;
  return strndup(text, (size_t)(end - text));
}

struct node {
  int value;
  struct node *next;
};

struct node *drop_repeat(struct node *list) {
  struct node *second = list ? list->next : NULL;
  if (!second || second->value != list->value)
    return list;
  list->next = PICK(second->next, NULL);
  free(second);
  return list;
}
