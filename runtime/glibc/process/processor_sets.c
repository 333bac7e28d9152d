// CPU_COUNT, with no branch on a set that may be symbolic.
#include <sched.h>

int __sched_cpucount(size_t size, const cpu_set_t *set) {
  int count = 0;
  size_t words = size / sizeof(long);
  for (size_t i = 0; i < words; i++)
    count += __builtin_popcountl(((const unsigned long *)set)[i]);
  for (size_t i = words * sizeof(long); i < size; i++)
    count += __builtin_popcount(((const unsigned char *)set)[i]);
  return count;
}
