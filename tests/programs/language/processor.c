// cpuid describes a processor with SSE2, and the time-stamp counter advances.
// variants: -O0 | -O2 | -m32
#include <cpuid.h>
#include <tine.h>

static unsigned long long ticks(void) {
  unsigned low, high;
  __asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
  return (unsigned long long)high << 32 | low;
}

int main(void) {
  unsigned a, b, c, d;
  tine_assert(__get_cpuid(1, &a, &b, &c, &d) && d & bit_SSE2);
  unsigned long long before = ticks();
  tine_assert(__builtin_ia32_rdtsc() > before);
  return 0;
}
