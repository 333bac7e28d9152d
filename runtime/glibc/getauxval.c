// What the kernel tells a new process.
#include "engine.h"
#include <errno.h>
#include <sys/auxv.h>
#include <unistd.h>

unsigned long __getauxval(unsigned long item) {
  static const unsigned char random_bytes[16] = "not very random";
  switch (item) {
  case AT_SECURE: return 0;
  case AT_PAGESZ: return getpagesize();
  case AT_CLKTCK: return 100;
  case AT_UID:
  case AT_EUID: return getuid();
  case AT_GID:
  case AT_EGID: return getgid();
  default: break;
  }
  __tine_unpredictable("it reads the auxiliary vector");
  if (item == AT_RANDOM || item == AT_EXECFN)
    return item == AT_RANDOM ? (unsigned long)random_bytes : (unsigned long)program_invocation_name;
  errno = ENOENT;
  return 0;
}
weak_alias(__getauxval, getauxval);
