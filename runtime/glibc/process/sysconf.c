// sysconf, with glibc's answers where programs size buffers by them.
#include "kernel/kernel.h"
#include <unistd.h>

#define sysconf musl_sysconf
static long sysconf(int name);
#include <src/conf/sysconf.c> // NOLINT(bugprone-suspicious-include)
#undef sysconf

// glibc's _SC_LEVEL1_ICACHE_SIZE to _SC_LEVEL4_CACHE_LINESIZE: a size, ways and a line for each.
enum { FIRST_CACHE = 185, LAST_CACHE = 199, SIGNAL_STACK_LEAST = 249, SIGNAL_STACK = 250 };

static long of_machine(long value) {
  __tine_note_fixed("machine");
  __tine_unpredictable("it asks about the machine or its limits");
  return value;
}

long sysconf(int name) {
  static const long cache[] = {32768, 8, 64};
  if (name >= FIRST_CACHE && name <= LAST_CACHE)
    return of_machine(cache[(name - FIRST_CACHE) % 3]);
  switch (name) {
  case SIGNAL_STACK_LEAST: return of_machine(2048);
  case SIGNAL_STACK: return of_machine(8192);
  case _SC_NPROCESSORS_CONF:
  case _SC_NPROCESSORS_ONLN: return processor_count();
  case _SC_ARG_MAX: return of_machine(2 << 20);
  case _SC_NGROUPS_MAX: return 65536;
  case _SC_RE_DUP_MAX: return 32767;
  case _SC_THREAD_STACK_MIN: return 16384;
  case _SC_LINE_MAX: return 2048;
  case _SC_GETGR_R_SIZE_MAX:
  case _SC_GETPW_R_SIZE_MAX:
  case _SC_THREAD_KEYS_MAX: return 1024;
  case _SC_HOST_NAME_MAX: return 64;
  case _SC_STREAM_MAX: return 16;
  case _SC_SYMLOOP_MAX:
  case _SC_TZNAME_MAX: return -1;
  default: return name < 0 ? (errno = EINVAL, -1) : musl_sysconf(name);
  }
}
