// A queue between a receiver's handler and a main loop that sleeps. Interrupts start masked, since
// the program's first use of the mask lifts it.
// options: --cflag=-march=rv32imac --interrupt receive
#include <assert.h>
#include <stdint.h>

#define STATUS (*(volatile uint8_t *)0x10000005u)
#define DATA (*(volatile uint8_t *)0x10000000u)

struct queue {
  uint8_t bytes[4];
  volatile uint8_t head, tail;
};
static struct queue *queue;

__attribute__((interrupt)) void receive(void) {
  uint8_t next = (queue->head + 1) % 4;
  if (STATUS & 1 && next != queue->tail) {
    queue->bytes[queue->head] = DATA | 1;
    queue->head = next;
  }
}

int main(void) {
  struct queue own = {0};
  queue = &own;
  __asm__ volatile("csrsi mstatus, 8");
  for (;;) {
    while (own.head == own.tail)
      __asm__ volatile("wfi");
    assert(own.bytes[own.tail] & 1);
    own.bytes[own.tail] = 0;
    own.tail = (own.tail + 1) % 4;
  }
}
