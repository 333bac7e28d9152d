// Local time. As in glibc, localtime_r reads TZ only if nothing has yet.
#include "engine.h"
#include "glibc/time/zone.h"
#include <time.h>

#include <src/time/time_impl.h>

enum { HOUR = 60 * 60, LAST_SECOND = 59 };

extern struct tm __shared_date;

static struct tm *fill(time_t time, struct tm *date) {
  bool is_daylight = __is_daylight_time(time);
  const struct local_time *local = &__local_times[is_daylight];
  if (!__gmtime_r(&(time_t){time + local->offset}, date))
    return NULL;
  date->tm_isdst = is_daylight;
  date->tm_gmtoff = local->offset;
  date->tm_zone = local->name;
  return date;
}

struct tm *__localtime_r(const time_t *restrict time, struct tm *restrict date) {
  __need_zone();
  return fill(*time, date);
}
weak_alias(__localtime_r, localtime_r);

struct tm *localtime(const time_t *time) {
  tzset();
  return fill(*time, &__shared_date);
}

// NOLINTBEGIN(bugprone-unsafe-functions, cert-msc24-c, cert-msc33-c): C defines these so.
char *ctime(const time_t *time) { return asctime(localtime(time)); }

char *ctime_r(const time_t *time, char *to) {
  return asctime_r(localtime_r(time, &(struct tm){0}), to);
}
// NOLINTEND(bugprone-unsafe-functions, cert-msc24-c, cert-msc33-c)

// The offset of a local time that is not said to be of either kind. One that the clocks skip is
// taken as before the change. One that they show twice is of the kind that the last offset leads
// to.
static long guess_offset(long long local, long last_offset) {
  bool first = __is_daylight_time(local - last_offset);
  bool second = __is_daylight_time(local - __local_times[first].offset);
  bool third = __is_daylight_time(local - __local_times[second].offset);
  if (second == third)
    return __local_times[second].offset;
  return __local_times[!__is_daylight_time(local - __local_times[0].offset)].offset;
}

time_t mktime(struct tm *date) {
  static long last_offset;
  tzset();
  long long local = __tm_to_secs(date);
  bool has_changes = __local_times[0].name != __local_times[1].name || daylight;
  long offset = __local_times[0].offset;
  // Where there is no daylight saving time, a date that claims it is an hour ahead.
  if (__tine_split(date->tm_isdst > 0))
    offset = has_changes ? __local_times[1].offset : offset + HOUR;
  else if (has_changes && date->tm_isdst < 0)
    // Seconds that are out of range are added after the offset is chosen.
    offset = guess_offset(local - date->tm_sec +
                              (date->tm_sec < 0             ? 0
                               : date->tm_sec > LAST_SECOND ? LAST_SECOND
                                                            : date->tm_sec),
                          last_offset);
  last_offset = offset;
  return fill(local - offset, date) ? local - offset : -1;
}
