// The handler comes once the mask is lifted, and sees an update that goes on after that.
// options: --interrupt check
// variants: -DX86 | -DPRIMASK --cflag=-mcpu=cortex-m0 | -DBASEPRI --cflag=-mcpu=cortex-m4
// variants: -DCPSR --cflag=-mcpu=cortex-a9 | -DDAIF --cflag=--target=aarch64-none-elf
// variants: -DMSTATUS --cflag=-march=rv32imac | -DMSTATUS --cflag=--target=riscv64 -O2
#include "masks.h"
#include <assert.h>

static volatile int a, b;

void check(void) {
  assert(a == b); // finding: assertion
  a = b = a + 1;
}

int main(void) {
  for (int i = 0; i < 3; i++) {
    unsigned long outer = lock();
    a++;
    unlock(lock());
    unlock(outer);
    b++;
  }
  while (a < 7) {
  }
  return 0;
}
