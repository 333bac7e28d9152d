// Firmware ends in a loop that is empty, sleeps or only writes to a device. None is a hang, but one
// that waits for what nothing can change is.
// options: --cflag=--target=thumbv6m-none-eabi
#include <stdint.h>

#define MODE (*(volatile uint32_t *)0x40020000u)
#define LED (*(volatile uint32_t *)0x40020004u)

static volatile int is_ready;

int main(void) {
  switch (MODE) {
  case 0:
    for (;;) {
    }
  case 1:
    for (;;)
      __asm__ volatile("dsb 0xF\n\twfi" ::: "memory");
  case 2:
    for (int is_on = 0;; is_on = !is_on)
      LED = is_on;
  case 3:
    while (!is_ready) { // finding: hang
    }
  }
  return 0;
}
