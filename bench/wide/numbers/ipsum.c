// Updating an Internet checksum for one changed word keeps the header valid.
#include <klee/klee.h>
#include <stdint.h>

enum { WORDS = 4 };

static uint16_t fold(uint32_t sum) {
  while (sum >> 16)
    sum = (sum & 0xffff) + (sum >> 16);
  return sum;
}

static uint16_t total(const uint16_t *header) {
  uint32_t sum = 0x4500;
  for (int i = 0; i < WORDS; i++)
    sum += header[i];
  return fold(sum);
}

int main(void) {
  uint16_t header[WORDS], port;
  klee_make_symbolic(header, sizeof header, "header");
  klee_make_symbolic(&port, sizeof port, "port");
  header[0] = 0;
  header[0] = ~total(header);
  klee_assert(total(header) == 0xffff);
  header[0] = ~fold((uint16_t)~header[0] + (uint16_t)~header[1] + port);
  header[1] = port;
  klee_assert(total(header) == 0xffff);
  return 0;
}
