// Preloaded into Tine, this ends it if memory is to be writable and executable at once. With
// REFUSE_CODE, it stands for a system that lets no program make code.
#define _GNU_SOURCE
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { WRITABLE_CODE_STATUS = 99 };

// Compilers are not under test.
__attribute__((constructor)) static void leave_children_alone(void) { unsetenv("LD_PRELOAD"); }

int mprotect(void *address, size_t length, int protection) {
  if (protection & PROT_EXEC && protection & PROT_WRITE)
    _exit(WRITABLE_CODE_STATUS);
  if (protection & PROT_EXEC && getenv("REFUSE_CODE")) {
    errno = EACCES;
    return -1;
  }
  return (int)syscall(SYS_mprotect, address, length, protection);
}
