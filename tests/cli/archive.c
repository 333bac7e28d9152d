// Reads a made-up archive: a magic number, and then records, each with a tag, a length and a
// checksum. One kind of record overflows a buffer.
#include <stdint.h>
#include <string.h>

enum { HEADER = 9, NAME_ROOM = 12 };

static volatile uint32_t sink;

static uint32_t word_at(const uint8_t *at) {
  uint32_t word;
  memcpy(&word, at, sizeof word);
  return word;
}

static uint32_t checksum(const uint8_t *bytes, size_t count) {
  uint32_t sum = 5381;
  for (size_t i = 0; i < count; i++)
    sum = sum * 33 ^ bytes[i];
  return sum;
}

static void read_name(const uint8_t *body, size_t length) {
  char name[NAME_ROOM];
  if (length < 5)
    return;
  if (word_at(body) == 0xFEEDC0DE)
    memcpy(name, body + 4, length - 4);
  else
    name[0] = (char)body[0];
  sink = (uint32_t)name[0];
}

static void read_time(const uint8_t *body, size_t length) {
  if (length < 8)
    return;
  uint32_t start = word_at(body), end = word_at(body + 4);
  if (start == 946684800)
    sink = 1;
  if (end - start == 86400)
    sink = 2;
  if (start > end && start % 3600 == 1234)
    sink = 3;
}

static void read_text(const uint8_t *body, size_t length) {
  for (size_t i = 0; i < length; i++)
    if (body[i] == '\\' && i + 1 < length && body[++i] == 'n')
      sink++;
  if (length >= 6 && memcmp(body, "#!tine", 6) == 0)
    sink = 4;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 4 || word_at(data) != 0x1A435241)
    return 0;
  for (size_t at = 4; size - at >= HEADER;) {
    const uint8_t *header = data + at, *body = header + HEADER;
    size_t length = header[4];
    if (length > size - at - HEADER || checksum(body, length) != word_at(header + 5))
      return 0;
    switch (word_at(header)) {
    case 0x454D414E: read_name(body, length); break;
    case 0x454D4954: read_time(body, length); break;
    case 0x54584554: read_text(body, length); break;
    default: sink = 5;
    }
    at += HEADER + length;
  }
  return 0;
}
