// Ten plain functions. new.c has a refactoring of each; docs/diff.md has the commands.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

unsigned count_bits(uint16_t word) {
  unsigned count = 0;
  for (unsigned i = 0; i < 16; i++)
    count += word >> i & 1;
  return count;
}

// To a power of two; 0 if there is none.
uint32_t round_up(uint32_t number) {
  uint32_t power = 1;
  while (power && power < number)
    power *= 2;
  return power;
}

uint32_t midpoint(uint32_t a, uint32_t b) { return (uint32_t)(((uint64_t)a + b) / 2); }

bool has_zero_byte(uint64_t word) {
  for (unsigned i = 0; i < 64; i += 8)
    if (!(uint8_t)(word >> i))
      return true;
  return false;
}

uint8_t crc8(const uint8_t *data, size_t size) {
  uint8_t crc = 0;
  for (size_t i = 0; i < size; i++) {
    crc ^= data[i];
    for (int bit = 0; bit < 8; bit++)
      crc = (uint8_t)(crc << 1 ^ (crc >> 7) * 7);
  }
  return crc;
}

struct entry {
  int key, value;
};

// Entries with equal keys keep their order.
void sort(struct entry *entries, size_t count) {
  for (size_t end = count; end > 1; end--)
    for (size_t i = 1; i < end; i++)
      if (entries[i - 1].key > entries[i].key) {
        struct entry larger = entries[i - 1];
        entries[i - 1] = entries[i];
        entries[i] = larger;
      }
}

// A decimal number below 256, with no leading zero.
bool parse_octet(const char *text, uint8_t *octet) {
  size_t length = strlen(text);
  if (length < 1 || length > 3 || (length > 1 && text[0] == '0'))
    return false;
  int value = 0;
  for (size_t i = 0; i < length; i++) {
    if (text[i] < '0' || text[i] > '9')
      return false;
    value = value * 10 + text[i] - '0';
  }
  if (value > 255)
    return false;
  *octet = (uint8_t)value;
  return true;
}

// Returns how many bytes it wrote, or 0 for what is no character.
int encode_utf8(uint32_t code, uint8_t bytes[static 4]) {
  if (code < 0x80) {
    bytes[0] = (uint8_t)code;
    return 1;
  }
  if (code < 0x800) {
    bytes[0] = (uint8_t)(0xC0 + code / 64);
    bytes[1] = (uint8_t)(0x80 + code % 64);
    return 2;
  }
  if ((code >= 0xD800 && code <= 0xDFFF) || code > 0x10FFFF)
    return 0;
  if (code < 0x10000) {
    bytes[0] = (uint8_t)(0xE0 + code / 4096);
    bytes[1] = (uint8_t)(0x80 + code / 64 % 64);
    bytes[2] = (uint8_t)(0x80 + code % 64);
    return 3;
  }
  bytes[0] = (uint8_t)(0xF0 + code / 262144);
  bytes[1] = (uint8_t)(0x80 + code / 4096 % 64);
  bytes[2] = (uint8_t)(0x80 + code / 64 % 64);
  bytes[3] = (uint8_t)(0x80 + code % 64);
  return 4;
}

// A new copy of the text, without the blanks around it.
char *trim(const char *text) {
  while (*text == ' ' || *text == '\t')
    text++;
  char *copy = strdup(text);
  for (size_t end = strlen(copy); end && (copy[end - 1] == ' ' || copy[end - 1] == '\t'); end--)
    copy[end - 1] = '\0';
  return copy;
}

struct node {
  int value;
  struct node *next;
};

// Frees the second node if it repeats the first.
struct node *drop_repeat(struct node *list) {
  if (list && list->next && list->next->value == list->value) {
    struct node *rest = list->next->next;
    free(list->next);
    list->next = rest;
  }
  return list;
}
