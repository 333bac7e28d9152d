// What a statement cannot do on its own loses its path, and gives no wrong result.
// verdict: unknown
// incomplete: unsupported
// stderr: which reads a register that it has not set
// stderr: which gives out the stack pointer
// stderr: which llc refuses
// replay: no
#include <tine.h>

int main(void) {
  long value = 7;
  switch (tine_range(0, 6, "part")) {
  case 0:
    __asm__ volatile("movq %0, %%xmm7" : : "r"(value));
    __asm__ volatile("movq %%xmm7, %0" : "=r"(value));
    break;
  case 1: __asm__ volatile("mov %%rsp, %0" : "=r"(value)); break;
  case 2: __asm__ volatile("no such instruction"); break;
  case 3: __asm__ volatile("mov %%gs:8, %0" : "=r"(value)); break;
  case 4: __asm__ volatile("in $0x60, %b0" : "=a"(value)); break;
  default: __asm__ volatile("not %0; not %0" : "+r"(value));
  }
  tine_assert(value == 7);
}
