// Where musl's asctime traps, glibc's prints a long year or fails.
#include <errno.h>
#include <langinfo.h>
#include <limits.h>
#include <stdio.h>
#include <time.h>

enum { USUAL_BYTES = 26, MOST_BYTES = 114 };

static char *describe(const struct tm *time, char *to, size_t room) {
  if (!time || time->tm_year > INT_MAX - 1900) {
    errno = time ? EOVERFLOW : EINVAL;
    return NULL;
  }
  const char *day = (unsigned)time->tm_wday < 7 ? nl_langinfo(ABDAY_1 + time->tm_wday) : "???";
  const char *month = (unsigned)time->tm_mon < 12 ? nl_langinfo(ABMON_1 + time->tm_mon) : "???";
  size_t length = snprintf(to, room, "%s %s%3d %.2d:%.2d:%.2d %d\n", day, month, time->tm_mday,
                           time->tm_hour, time->tm_min, time->tm_sec, 1900 + time->tm_year);
  if (length < room)
    return to;
  errno = EOVERFLOW;
  return NULL;
}

char *asctime_r(const struct tm *restrict time, char *restrict to) {
  return describe(time, to, USUAL_BYTES);
}

char *asctime(const struct tm *time) {
  static char text[MOST_BYTES];
  return describe(time, text, sizeof text);
}
