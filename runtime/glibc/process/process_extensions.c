// GNU's functions about the process that musl lacks.
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

int group_member(gid_t group) {
  gid_t groups[NGROUPS_MAX];
  bool found = false;
  for (int left = getgroups(NGROUPS_MAX, groups); left > 0; left--)
    found |= groups[left - 1] == group;
  return found;
}

int __getpagesize(void) { return getpagesize(); }

// What CLK_TCK, PTHREAD_STACK_MIN, CPU_ALLOC and CPU_FREE become.
long __sysconf(int name) { return sysconf(name); }
void *__sched_cpualloc(size_t count) { return malloc(CPU_ALLOC_SIZE(count)); }
void __sched_cpufree(cpu_set_t *set) { free(set); }
