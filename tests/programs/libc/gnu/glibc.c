// Where C leaves a choice, the runtime makes glibc's.
// variants: -O0 | -O2 | -m32
#define _GNU_SOURCE
#include <errno.h>
#include <locale.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void random_numbers(void) {
  printf("%d\n", rand());
  static const unsigned seeds[] = {0, 42, 4000000000U};
  for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
    unsigned state = seeds[i];
    srand(state);
    srand48(state);
    for (int j = 0; j < 40; j++)
      printf("%ld %d %ld\n", random(), rand_r(&state), lrand48());
  }
  static int32_t words[64];
  for (size_t size = 8; size <= sizeof words; size *= 2) {
    char *usual = initstate(7, (char *)words, size);
    printf("%ld ", random());
    char *small = setstate(usual);
    printf("%ld ", random());
    setstate(small);
    printf("%ld\n", random());
    setstate(usual);
  }
}

static void messages(void) {
  char buffer[32];
  for (int code = -1; code < 140; code += 3)
    printf("%s, %s\n", strerror(code), strerror_r(code + 1, buffer, sizeof buffer));
  for (int number = 0; number < 70; number += 3)
    puts(strsignal(number));
}

static int by_first_letter(const void *left, const void *right) {
  printf("%s%s ", (const char *)left, (const char *)right);
  return *(const char *)left - *(const char *)right;
}

static void sorting(void) {
  char items[][3] = {"b1", "a1", "b2", "c1", "a2", "b3", "a3"};
  qsort(items, sizeof items / sizeof *items, sizeof *items, by_first_letter);
  puts(bsearch("b?", items, sizeof items / sizeof *items, sizeof *items, by_first_letter));
}

static void calendar(void) {
  time_t moment = 1234567890;
  struct tm parts;
  char text[64];
  strftime(text, sizeof text, "%a %F %T %j", gmtime_r(&moment, &parts));
  parts.tm_mday += 40;
  printf("%s %ld\n", text, (long)timegm(&parts));
}

static void matching(void) {
  regex_t pattern;
  regmatch_t groups[3];
  if (regcomp(&pattern, "([a-c]+)=([0-9]*)", REG_EXTENDED) ||
      regexec(&pattern, "x abc=12;", 3, groups, 0))
    abort();
  printf("%zu %d %d\n", pattern.re_nsub, groups[1].rm_so, groups[2].rm_eo);
  regfree(&pattern);
}

int main(void) {
  random_numbers();
  messages();
  sorting();
  calendar();
  matching();
  printf("%s %d %zu\n", setlocale(LC_ALL, NULL), !setlocale(LC_ALL, "nowhere"), MB_CUR_MAX);
  setenv("COLOUR", "green", 1);
  puts(getenv("COLOUR"));
  return 0;
}
