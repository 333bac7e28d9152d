// Loops that poll are not unrolled, however they keep the value, so a program that never ends is
// proved.
// variants: --mmio 0x40011000:16 | --cflag=-mcpu=cortex-m4 | --cflag=--target=riscv64 -O2
#include <assert.h>
#include <stdint.h>

struct uart {
  volatile uint32_t status, data, unused[2];
};
#define UART ((struct uart *)0x40011000u)

static struct {
  uint32_t status;
  int is_quoted;
} port;

static uint8_t receive(struct uart *uart) {
  do
    port.status = uart->status;
  while (!(port.status & 32));
  port.status = 0;
  return (uint8_t)uart->data;
}

static int send(struct uart *uart, uint8_t byte) {
  for (int tries = 50; !(uart->status & 128); tries--)
    if (!tries)
      return -1;
  uart->data = byte;
  return 0;
}

int main(void) {
  for (;;) {
    uint8_t byte = receive(UART);
    if (byte == '"')
      port.is_quoted = !port.is_quoted;
    else if (port.is_quoted)
      send(UART, byte);
    assert(port.is_quoted <= 1);
  }
}
