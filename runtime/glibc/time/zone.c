// Reads TZ, and applies its rule as glibc does.
#include "glibc/time/zone.h"
#include "engine.h"
#include "libc/characters.h"
#include <stdlib.h>
#include <string.h>

#include <src/time/time_impl.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, MARCH_FIRST = 60, SHORTEST_NAME = 3 };

// When the clocks change: "Mmonth.week.day", "Jday" or "day", and then the local time.
struct change {
  char form;
  int month, week, day;
  long time;
};

// A struct tm points to a name, so each lasts for ever.
struct name {
  struct name *next;
  char text[];
};

char *__tzname[2] = {"GMT", "GMT"};
long __timezone;
int __daylight;
weak_alias(__tzname, tzname);
weak_alias(__timezone, timezone);
weak_alias(__daylight, daylight);

struct local_time __local_times[2];
static struct change changes[2];
static const char *current_setting;

static const char *keep_name(const char *text, size_t length) {
  static struct name *names;
  for (const struct name *name = names; name; name = name->next)
    if (strncmp(name->text, text, length) == 0 && name->text[length] == '\0')
      return name->text;
  struct name *name = __tine_map(sizeof *name + length + 1, sizeof name->next);
  name->next = names;
  names = name;
  return memcpy(name->text, text, length);
}

static bool skip(const char **at, char wanted) {
  if (**at != wanted)
    return false;
  ++*at;
  return true;
}

static const char *read_name(const char **at) {
  bool quoted = skip(at, '<');
  const char *start = *at;
  while (is_letter(**at) | (quoted & (is_digit(**at) | (**at == '+') | (**at == '-'))))
    ++*at;
  size_t length = *at - start;
  return length >= SHORTEST_NAME && (!quoted || skip(at, '>')) ? keep_name(start, length) : NULL;
}

static int read_number(const char **at) {
  unsigned short number = 0;
  for (; is_digit(**at); ++*at)
    number = number * 10 + **at - '0';
  return number;
}

// Reads "[+-]hours[:minutes[:seconds]]" if it is there.
static bool read_time(const char **at, long *seconds) {
  const char *next = *at;
  bool negative = !skip(&next, '+') && skip(&next, '-');
  if (!is_digit(*next))
    return false;
  long total = read_number(&next) * (long)HOUR;
  for (long unit = MINUTE; unit && skip(&next, ':'); unit /= MINUTE)
    total += read_number(&next) * unit;
  *seconds = negative ? -total : total;
  *at = next;
  return true;
}

static bool read_change(const char **at, struct change *change) {
  *change = (struct change){.time = 2L * HOUR};
  if (!skip(at, ','))
    return false;
  change->form = skip(at, 'M') ? 'M' : skip(at, 'J') ? 'J' : 0;
  if (change->form == 'M') {
    change->month = read_number(at);
    change->week = skip(at, '.') ? read_number(at) : 0;
    if (!in_range(change->month, 1, 12) || !in_range(change->week, 1, 5) || !skip(at, '.'))
      return false;
  }
  if (!is_digit(**at))
    return false;
  change->day = read_number(at);
  return in_range(change->day, change->form == 'J', change->form == 'M' ? 6 : 365) &&
         (!skip(at, '/') || read_time(at, &change->time));
}

// False if a real system would look for the zone, or for its changes, in a file.
static bool read_rule(const char *at) {
  const char *name = read_name(&at);
  long west = 0;
  if (!name || !(read_time(&at, &west) || strcmp(name, "UTC") == 0 || strcmp(name, "GMT") == 0))
    return false;
  __local_times[0] = __local_times[1] = (struct local_time){-west, name};
  if (*at == '\0' || !(name = read_name(&at)))
    return *at == '\0' && labs(west) < DAY;
  west -= HOUR;
  read_time(&at, &west);
  __local_times[1] = (struct local_time){-west, name};
  if (read_change(&at, &changes[0]) && read_change(&at, &changes[1]))
    return true;
  // The changes of the United States.
  changes[0] = (struct change){'M', 3, 2, 0, 2L * HOUR};
  changes[1] = (struct change){'M', 11, 1, 0, 2L * HOUR};
  return false;
}

void tzset(void) {
  const char *setting = getenv("TZ");
  setting = setting ? setting + __tine_split(*setting == ':') : "";
  if (current_setting && strcmp(setting, current_setting) == 0)
    return;
  current_setting = *setting ? keep_name(setting, strlen(setting)) : "";
  __local_times[0] = __local_times[1] = (struct local_time){0, "UTC"};
  if (*setting && !read_rule(setting))
    __tine_unpredictable("it looks for a time zone that a real system may have");
  __tzname[0] = (char *)__local_times[0].name;
  __tzname[1] = (char *)__local_times[1].name;
  __timezone = -__local_times[0].offset;
  __daylight = __local_times[0].offset != __local_times[1].offset;
}

void __need_zone(void) {
  if (!current_setting)
    tzset();
}

// The day of the year, from 0.
static int day_of_change(const struct change *change, long long year_start, bool is_leap) {
  if (change->form == 'J')
    return change->day - 1 + (is_leap & (change->day >= MARCH_FIRST));
  if (change->form != 'M')
    return change->day;
  int first = __month_to_secs(change->month - 1, is_leap) / DAY;
  int end = change->month < 12 ? __month_to_secs(change->month, is_leap) / DAY : first + 31;
  int weekday = (int)((year_start / DAY % 7 + 7 + 4 + first) % 7); // 1970 began on a Thursday
  int day = first + (change->day - weekday + 7) % 7 + 7 * (change->week - 1);
  return day < end ? day : day - 7;
}

bool __is_daylight_time(long long time) {
  struct tm date;
  if ((!__daylight && __tzname[0] == __tzname[1]) || __secs_to_tm(time, &date) < 0)
    return false;
  int is_leap;
  long long start = __year_to_secs(date.tm_year, &is_leap), moments[2];
  // glibc places the changes of every earlier year in 1970, and counts days in an int.
  long long first_day = start > 0 ? (int)(start / DAY) : 0;
  for (int i = 0; i < 2; i++)
    moments[i] = (first_day + day_of_change(&changes[i], start, is_leap)) * DAY + changes[i].time -
                 __local_times[i].offset;
  bool after_start = time >= moments[0], before_end = time < moments[1];
  return __tine_split(moments[0] > moments[1] ? after_start | before_end
                                              : after_start & before_end);
}
