// The local time zone. There are no files of zones, so it is UTC unless TZ spells out a rule.
#pragma once
#include <stdbool.h>

// Standard time, or daylight saving time.
struct local_time {
  long offset; // seconds east of Greenwich
  const char *name;
};

extern struct local_time __local_times[2];

// Reads TZ, unless it has been read before.
void __need_zone(void);
bool __is_daylight_time(long long time);
