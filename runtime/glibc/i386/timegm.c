// timegm with glibc's 32-bit time_t. A date that does not fit is left as it was.
#include "glibc/i386/narrow.h"
#include <errno.h>
#include <time.h>

NARROW(long, timegm, struct tm *date) {
  struct tm copy = *date;
  time_t time = timegm(&copy);
  if (time != (long)time) {
    errno = EOVERFLOW;
    return -1;
  }
  *date = copy;
  return (long)time;
}
