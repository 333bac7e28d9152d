// What the kernel tells a new process.
#include "kernel/kernel.h"
#include <errno.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <unistd.h>

static unsigned long random_bytes(void) {
  static unsigned char bytes[16];
  static bool is_filled;
  if (!is_filled)
    getrandom(bytes, sizeof bytes, 0);
  is_filled = true;
  return (unsigned long)bytes;
}

unsigned long __getauxval(unsigned long item) {
  switch (item) {
  case AT_SECURE: return 0;
  case AT_RANDOM: return random_bytes();
  case AT_PAGESZ: return getpagesize();
  case AT_CLKTCK: return 100;
  case AT_UID:
  case AT_EUID: return getuid();
  case AT_GID:
  case AT_EGID: return getgid();
  default: break;
  }
  __tine_note_fixed("machine");
  __tine_unpredictable("it reads the auxiliary vector");
  if (item == AT_EXECFN)
    return (unsigned long)program_invocation_name;
  errno = ENOENT;
  return 0;
}
weak_alias(__getauxval, getauxval);
