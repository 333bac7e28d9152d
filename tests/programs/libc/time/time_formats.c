// strftime and strptime have GNU's letters and flags.
// variants: -O0 | -m32
#define _GNU_SOURCE
#include <stdio.h>
#include <time.h>

static void parse(const char *text, const char *format) {
  struct tm t = {0};
  const char *rest = strptime(text, format, &t);
  printf("%s: %s", format, rest ? rest : "fails");
  if (rest)
    printf(" %d-%d-%d %d:%d:%d %d %d %ld", t.tm_year, t.tm_mon, t.tm_mday, t.tm_hour, t.tm_min,
           t.tm_sec, t.tm_wday, t.tm_yday, t.tm_gmtoff);
  putchar('\n');
}

int main(void) {
  static const char *const formats[] = {"%k|%l|%P|%-k|%0l", "%^a|%#b|%#p|%10B|%^c", "%5d|%_5m|%-5H",
                                        "%Y|%G|%6Y|%F|%C",  "%Ey|%Od|%q|%",         "%z|%Z|%s|%%"};
  struct tm time = *gmtime(&(time_t){1000000000});
  char text[80];
  for (int year = 0; year < 2; year++, time.tm_year = -1001)
    for (size_t i = 0; i < sizeof formats / sizeof *formats - year; i++)
      printf("%zu %s\n", strftime(text, sizeof text, formats[i], &time), text);
  printf("%zu %zu\n", strftime(text, 5, "%R", &time), strftime(text, 6, "%R", &time));

  parse("2020-03-01 04:05:06 -01:30x", "%F %T %z");
  parse("1582704306", "%s");
  parse("PM 12 CET", "%p %l %Z");
  parse("Tuesday feb 29 00", "%a %B %e %y");
  parse("2024 61", "%Y %j");
  parse("19 05", "%C %y");
  parse("20231231", "%Y%m%d");
  parse("45", "%d");
  parse("13", "%m");
  parse("7 Z", "%u %z");
  return 0;
}
