// Dates and seconds, across leap years, fields out of range and the ends of time.
// variants: -O0 | -m32
#define _GNU_SOURCE
#include <limits.h>
#include <stdio.h>
#include <time.h>
#include <tine.h>

static void show(const struct tm *date) {
  if (date)
    printf("%d-%d-%d %d:%d:%d %d %d", date->tm_year, date->tm_mon, date->tm_mday, date->tm_hour,
           date->tm_min, date->tm_sec, date->tm_wday, date->tm_yday);
  putchar('\n');
}

static void normalize(struct tm date) {
  time_t seconds = timegm(&date);
  printf("%ld ", (long)seconds);
  show(seconds == -1 ? NULL : &date);
}

int main(void) {
  if (tine_range(0, 2, "symbolic")) {
    struct tm date = {.tm_year = 100, .tm_mon = 1, .tm_mday = tine_range(28, 32, "day")};
    normalize(date);
    return 0;
  }
  for (int i = -30; i < 60; i++) {
    normalize((struct tm){.tm_year = i * 4, .tm_mon = i % 14, .tm_mday = 31 - i % 4});
    normalize((struct tm){.tm_year = 70, .tm_mon = i, .tm_hour = i * 5, .tm_sec = -i});
    show(gmtime(&(time_t){i * 31234567L}));
  }
  for (int day = 0; day < 2; day++) {
    normalize((struct tm){.tm_year = INT_MAX, .tm_mon = 11, .tm_mday = 31 + day});
    normalize((struct tm){.tm_year = INT_MIN, .tm_mday = day});
  }
  show(gmtime(&(time_t){LONG_MAX}));
  return 0;
}
