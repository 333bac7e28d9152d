// Nothing comes inside an atomic update, and an exclusive store fails after an interrupt.
// options: --cflag=-mcpu=cortex-m3 --interrupt tick --max-interrupts 2
#include <assert.h>
#include <stdatomic.h>

static atomic_int first;
static volatile int second, third, ticks;

void tick(void) {
  first++;
  second++;
  third++;
  ticks++;
}

int main(void) {
  first++;
  while (__builtin_arm_strex(__builtin_arm_ldrex(&second) + 1, &second)) {
  }
  for (int value, failed = 1; failed;) {
    __asm__ volatile("ldrex %0, %1" : "=r"(value) : "Q"(third));
    __asm__ volatile("strex %0, %2, %1" : "=&r"(failed), "=Q"(third) : "r"(value + 1));
  }
  __asm__ volatile("cpsid i");
  assert(first == ticks + 1 && second == first && third == first);
}
