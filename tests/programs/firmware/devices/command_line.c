// A loop that never ends is proved, though each turn has new locals, and buffers hold old input.
// options: --cflag=-mcpu=cortex-m3
#include <stdint.h>
#include <string.h>

#define STATUS (*(volatile uint32_t *)0x40011000u)
#define DATA (*(volatile uint32_t *)0x40011004u)

static char last[4];

static char receive(void) {
  while (!(STATUS & 32)) {
  }
  return (char)DATA;
}

static void read_line(char *line, size_t size) {
  size_t length = 0;
  for (char next; (next = receive()) != '\n';)
    if (length < size - 1)
      line[length++] = next;
  memset(line + length, 0, size - length);
}

int main(void) {
  for (;;) {
    char line[sizeof last];
    read_line(line, sizeof line);
    if (strcmp(line, "led") == 0)
      DATA = 1;
    memcpy(last, line, sizeof last);
  }
}
