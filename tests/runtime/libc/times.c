// Dates, time zones, and the time that select leaves.
#include "cases.h"
#include <sys/select.h>
#include <time.h>

static void use_any_zone(void) {
  setenv("TZ",
         show(one("UTC0|UTC||GMT0|JST-9|<+0530>-5:30|EST5EDT,M3.2.0,M11.1.0|"
                  "CET-1CEST,M3.5.0,M10.5.0/3|AEST-10AEDT,M10.1.0,M4.1.0/3|"
                  "AAA3BBB1,J60,300/1:30|LONGNAME-2")),
         1);
  tzset();
  errno = 0;
}

static void show_date(const struct tm *date) {
  if (!date) {
    show(NULL), show_errno();
    return;
  }
  printf(" %d-%d-%d %d:%d:%d w%d y%d dst%d %ld", date->tm_year, date->tm_mon, date->tm_mday,
         date->tm_hour, date->tm_min, date->tm_sec, date->tm_wday, date->tm_yday, date->tm_isdst,
         date->tm_gmtoff);
  show(date->tm_zone);
}

static time_t any_time(void) { return (time_t)show_number(below(8) ? (int)draw() : any_integer()); }

static void zone_case(void) {
  use_any_zone();
  show(tzname[0]), show(tzname[1]), show_number(timezone), show_number(daylight);
  time_t time = any_time();
  char text[64];
  show_date(gmtime(&time)), show_date(localtime(&time));
  show(ctime(&time)), show_errno(), show(ctime_r(&time, text)), show_errno();
  show_number(gmtime(&time) == localtime(&time));
  printf(" %a", difftime(time, any_time()));
}

static void mktime_case(void) {
  use_any_zone();
  struct tm date = {.tm_year = between(64, 137), .tm_isdst = between(-1, 2)};
  date.tm_mon = between(-2, 13), date.tm_mday = between(-3, 35), date.tm_hour = between(-1, 25);
  date.tm_min = between(-5, 70), date.tm_sec = between(-5, 70);
  // The hour that is skipped in spring.
  if (!below(4))
    date.tm_year = 121, date.tm_mon = 2, date.tm_mday = ONE_OF(int, 14, 28), date.tm_hour = 2;
  struct tm copy = date;
  show_date(&date);
  CALL(mktime, &date), show_date(&date), CALL(timegm, &copy), show_date(&copy);
}

static void strftime_case(void) {
  use_any_zone();
  time_t time = below(6) ? (int)draw() : (time_t)((long long)draw() >> 26);
  struct tm date;
  show_number(time), localtime_r(&time, &date);
  char *format = add(add(add(one("%|%|x%"), "||||_|-|0|^|#"), "||||1|3|12"), "||||||E|O");
  add(format, "a|A|b|B|c|C|d|D|e|F|g|G|h|H|I|j|k|l|m|M|n|p|P|r|R|s|S|t|T|u|U|V|w|W|x|X|y|Y|z|Z|%|"
              "q|");
  size_t room = below(6) ? 64 : below(6), length;
  char text[64];
  wchar_t wide[64];
  length = strftime(text, room, show(format), &date);
  show_bytes(text, length);
  length = wcsftime(wide, room, widen(format), &date);
  show_wide(wide, length), show_errno();
}

static void strptime_case(void) {
  use_any_zone();
  char *format =
      some(4, "%a |%b |%C |%d |%D |%e |%F |%H |%I %p |%j |%m |%M|%S|%T |%y |%Y |%z |%s |%%");
  time_t time = (time_t)(draw() >> 33);
  char text[TEXT_SIZE];
  size_t length = strftime(text, sizeof text, show(format), gmtime(&time));
  if (length && !below(3)) {
    size_t at = below((int)length);
    text[at] = *one("0|9| |x|:");
  }
  struct tm date = {.tm_mday = 1};
  char *end = strptime(show(text), format, &date);
  if (show(end))
    show_date(&date);
}

static void select_case(void) {
  struct timeval left = {ONE_OF(int, 0, 0, -1), ONE_OF(int, 0, 50, -1)};
  CALL(select, 0, NULL, NULL, NULL, &left), show_number(left.tv_sec), show_number(left.tv_usec);
  fd_set writable;
  FD_ZERO(&writable);
  FD_SET(1, &writable);
  left = (struct timeval){below(9), 1900000};
  CALL(select, 2, NULL, &writable, NULL, &left), show_number(left.tv_sec);
}

RUN_CASES(CASE(zone), CASE(mktime), CASE(strftime), CASE(strptime), CASE(select))
