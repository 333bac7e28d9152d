// options: --cflag=-mcpu=cortex-m0 --interrupt SysTick_Handler
// The processor reads 64 bits as two words, and the handler may run between them.
#include <assert.h>
#include <stdint.h>

static volatile uint64_t ticks = 0xffffffff;

void SysTick_Handler(void) { ticks++; }

int main(void) {
  uint64_t now = ticks;
  assert(now >= 0xffffffff && now < 0x100000010); // finding: assertion
}
