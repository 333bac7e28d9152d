// What the process can learn of its machine and its limits. A real one gives other answers.
#include "kernel/files/files.h"
#include "kernel/process/tasks.h"
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

enum { STACK_BYTES = 8 << 20, MEMORY_PAGES = 1 << 20, TICKS_PER_SECOND = 100 };

static void note_question(void) {
  __tine_note_fixed("machine");
  __tine_unpredictable("it asks about the machine or its limits");
}

static struct rlimit *limit_of(unsigned resource) {
  KEPT static struct rlimit limits[RLIM_NLIMITS];
  KEPT static bool is_known[RLIM_NLIMITS];
  struct rlimit *limit = &limits[resource];
  if (is_known[resource])
    return limit;
  is_known[resource] = true;
  *limit = (struct rlimit){RLIM_INFINITY, RLIM_INFINITY};
  switch (resource) {
  case RLIMIT_NOFILE: limit->rlim_cur = limit->rlim_max = MOST_DESCRIPTORS; break;
  case RLIMIT_STACK: limit->rlim_cur = STACK_BYTES; break;
  case RLIMIT_CORE: limit->rlim_cur = 0; break;
  case RLIMIT_NICE:
  case RLIMIT_RTPRIO: limit->rlim_cur = limit->rlim_max = 0; break;
  default: break;
  }
  return limit;
}

// Only the limit on descriptors is enforced.
static long change_limit(int id, unsigned resource, const struct rlimit *wanted,
                         struct rlimit *old) {
  if ((id != 0) & (id != this_task->id))
    return -ESRCH;
  if (resource >= RLIM_NLIMITS || (wanted && wanted->rlim_cur > wanted->rlim_max))
    return -EINVAL;
  note_question();
  struct rlimit *limit = limit_of((unsigned)__tine_split(resource)), before = *limit;
  if (wanted && wanted->rlim_max > limit->rlim_max)
    return -EPERM;
  if (wanted && resource == RLIMIT_FSIZE && wanted->rlim_cur != RLIM_INFINITY)
    __tine_unsupported("a limit on the size of files");
  if (wanted)
    *limit = *wanted;
  if (wanted && resource == RLIMIT_NOFILE)
    process.descriptor_limit = (int)limit->rlim_cur;
  if (old)
    *old = before;
  return 0;
}

SYSTEM_CALL(prlimit64) {
  return change_limit((int)a, b, (const struct rlimit *)c, (struct rlimit *)d);
}

// It is kept, but changes nothing.
SYSTEM_CALL(personality) {
  KEPT static unsigned persona;
  unsigned old = persona;
  note_question();
  persona = (unsigned)a == -1U ? old : (unsigned)a;
  return (long)old;
}

SYSTEM_CALL(uname) {
  static const struct utsname names = {"Linux", "localhost", "6.1.0", "#1", "x86_64", "(none)"};
  __tine_note_fixed("host_name");
  __tine_unpredictable("it asks for the names of the machine and its system");
  *(struct utsname *)a = names;
  return 0;
}

SYSTEM_CALL(sysinfo) {
  const struct sysinfo information = {.uptime = (unsigned long)system_clock.now.seconds,
                                      .totalram = MEMORY_PAGES,
                                      .freeram = MEMORY_PAGES,
                                      .procs = 1,
                                      .mem_unit = PAGE_BYTES};
  note_question();
  __tine_copy((void *)a, &information, offsetof(struct sysinfo, __reserved)); // musl's is longer
  return 0;
}

// No processor time is ever used.
SYSTEM_CALL(getrusage) {
  enum { USAGE_WORDS = 18 };
  if ((int)a < RUSAGE_CHILDREN || (int)a > RUSAGE_THREAD)
    return -EINVAL;
  note_question();
  __tine_fill((void *)b, 0, USAGE_WORDS * sizeof(long));
  return 0;
}

SYSTEM_CALL(times) {
  enum { TIMES_WORDS = 4 };
  note_question();
  if (a)
    __tine_fill((void *)a, 0, TIMES_WORDS * sizeof(long));
  return (long)system_clock.now.seconds * TICKS_PER_SECOND +
         system_clock.now.nanoseconds / (SECOND / TICKS_PER_SECOND);
}
