// Aliases, weak symbols, thread-local variables, atomics and inline assembly, across two files.
// with: linkage.part.c
// variants: -O0 | -O2 | -m32
#include <stdatomic.h>
#include <stdio.h>

int target(void) { return 1; }
int other_name(void) __attribute__((alias("target")));
__attribute__((weak)) int replaced(void) { return 2; }
__attribute__((weak)) int absent(void);
extern _Thread_local int counter;
extern int table[], *third;
static int hidden(void) { return 4; }
int their_hidden(void);

int main(void) {
  printf("%d %d %d %d\n", other_name(), replaced(), absent ? absent() : 0, ++counter);
  printf("%d %d %d\n", hidden(), their_hidden(), third[-1] + table[3]);

  atomic_int shared = 5;
  int expected = 4, *_Atomic pointer = table;
  printf("%d ", atomic_compare_exchange_strong(&shared, &expected, 7));
  printf("%d ", atomic_compare_exchange_strong(&shared, &expected, 7));
  printf("%d ", atomic_fetch_xor(&shared, 2));
  printf("%d ", __atomic_fetch_max(&expected, 9, __ATOMIC_SEQ_CST));
  printf("%d ", __sync_fetch_and_nand(&expected, 3));
  atomic_thread_fence(memory_order_seq_cst);
  atomic_fetch_add(&pointer, 2);
  printf("%d %d %d\n", atomic_load(&shared), expected, *atomic_load(&pointer));

  unsigned word = 0x01020304;
  __asm__ volatile("" ::: "memory");
  __asm__ volatile("nop; rep; nop\n\tpause\n\tmfence");
  __asm__ volatile("" : "+r"(word), "+m"(expected));
  __asm__("bswap %0" : "+r"(word));
  printf("%x\n", word);
  return 0;
}
