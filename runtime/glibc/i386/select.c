// select with glibc's 32-bit struct timeval.
#include "glibc/i386/narrow.h"
#include <stddef.h>
#include <sys/select.h>

NARROW(int, select, int count, fd_set *reading, fd_set *writing, fd_set *others, long timeout[2]) {
  if (!timeout)
    return select(count, reading, writing, others, NULL);
  struct timeval left = {timeout[0], timeout[1]};
  int result = select(count, reading, writing, others, &left);
  timeout[0] = (long)left.tv_sec;
  timeout[1] = (long)left.tv_usec;
  return result;
}
