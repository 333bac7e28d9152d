// The count of processors is one input, however it is asked for.
// variants: -O0 | -m32
#define _GNU_SOURCE
#include <assert.h>
#include <sched.h>
#include <stdio.h>
#include <sys/sysinfo.h>
#include <unistd.h>

int main(void) {
  int workers[64] = {0}, count = get_nprocs();
  cpu_set_t set;
  assert(sched_getaffinity(0, sizeof set, &set) == 0);
  assert(count >= 1 && count == sysconf(_SC_NPROCESSORS_ONLN) && count == CPU_COUNT(&set));
  if (count > 2)
    puts("several");
  return workers[count - 1]; // finding: out-of-bounds
}
