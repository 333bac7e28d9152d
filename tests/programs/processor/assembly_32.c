// Inline assembly in either dialect, and for either size of pointer.
// variants: --cflag=-masm=intel | -m32 | -m32 -O2
#include <stdint.h>
#include <stdio.h>
#include <tine.h>

int main(void) {
  uint32_t x = (uint32_t)tine_range(1000, 2000, "x"), words[2] = {5, 6}, high;
  __asm__("{addl %1, %0|add %0, %1}" : "+m"(words[1]) : "r"(x));
  __asm__("{movl 4(%1), %0|mov %0, [%1 + 4]}" : "=r"(x) : "r"(words), "m"(words));
  __asm__("mul %2" : "+a"(x), "=d"(high) : "r"(0xfffffff1));
#ifdef __i386__
  uint64_t product;
  __asm__("pushl %2; mull (%%esp); addl $4, %%esp" : "=A"(product) : "a"(x), "c"(high));
  printf("%llx\n", product);
#endif
  printf("%x %x\n", x, high);
}
