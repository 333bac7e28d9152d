// Universal time, whose zone glibc calls "GMT".
#include <errno.h>

#include <src/time/time_impl.h>

// gmtime and localtime return the same structure.
struct tm __shared_date;

struct tm *__gmtime_r(const time_t *restrict time, struct tm *restrict date) {
  if (__secs_to_tm(*time, date) < 0) {
    errno = EOVERFLOW;
    return NULL;
  }
  date->tm_isdst = 0;
  date->tm_gmtoff = 0;
  date->tm_zone = "GMT";
  return date;
}
weak_alias(__gmtime_r, gmtime_r);

struct tm *gmtime(const time_t *time) { return __gmtime_r(time, &__shared_date); }

time_t timegm(struct tm *date) {
  time_t time = __tm_to_secs(date);
  return __gmtime_r(&time, date) ? time : -1;
}
