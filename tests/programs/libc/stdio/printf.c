// printf writes what glibc's writes, and returns the same length.
// variants: -O0 | -O2 | -m32
#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#pragma GCC diagnostic ignored "-Wformat"
#define SHOW(...) printf("|%d\n", printf(__VA_ARGS__))

static void integers(void) {
  static const char *const formats[] = {"%d",   "%5d",   "%-5d",   "%05d",  "%+d",   "% d",
                                        "%.3d", "%8.3d", "%08.3d", "%.0d",  "%u",    "%x",
                                        "%#X",  "%#o",   "%#.0o",  "%#08x", "%-#8x", "%hd",
                                        "%hhd", "%hu",   "%hhx",   "%#b",   "%+05i"};
  static const int values[] = {0, 1, -1, 9, 10, 255, -70000, INT_MAX, INT_MIN};
  for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
    for (size_t j = 0; j < sizeof values / sizeof *values; j++)
      SHOW(formats[i], values[j]);
  SHOW("%ld %lu %lld %llu %llx %llo", LONG_MIN, ULONG_MAX, LLONG_MIN, ULLONG_MAX, -1LL, -1LL);
  SHOW("%zu %zd %td %jd %Ld %qu", sizeof(int), (size_t)-2, (ptrdiff_t)-3, INTMAX_MIN, -4LL, 5ULL);
  SHOW("%*d|%*d|%.*d|%.*d|%100d", 4, 1, -4, 2, 3, 3, -3, 4, 5);
}

static void reals(void) {
  static const double values[] = {0, -0.0, 0.5, 2.5, 1e-7, 123456.789, 1e22, INFINITY, NAN};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
    double x = values[i];
    SHOW("%f %.0f %e %g %#g %+12.3E %-8.2f %08.2f %a", x, x, x, x, x, x, x, x, x);
  }
  SHOW("%Lf %.20Lg %lf", 1.5L, 1.0L / 3, 2.25);
}

static void text(void) {
  const char *volatile null = NULL;
  const char unterminated[] = {'a', 'b'};
  SHOW("%s|%6s|%-6s|%.2s|%.2s|%c|%3c|%-3c|%%", "abc", "abc", "abc", "abc", unterminated, 'x', 'y',
       'z');
  SHOW("%s|%.3s|%.6s|%p|%8p", null, null, null, null, null);
  SHOW("%ls|%6ls|%.2ls|%lc", L"wide", L"wide", L"wide", L'w');
  errno = ENOENT;
  SHOW("%m");
  SHOW("%y|%5y");
  SHOW("%2$s %1$d %3$.2f %2$s %1$*4$d", 7, "two", 0.25, 5);
  int count = -1;
  signed char small = -1;
  SHOW("abc%nd%hhn", &count, &small);
  SHOW("%d %d", count, small);
}

static void strings(void) {
  char buffer[8];
  for (size_t size = 1; size <= sizeof buffer; size++)
    printf("%d %s\n", snprintf(buffer, size, "%s-%d", "ab", 1234), buffer);
  SHOW("%d", snprintf(NULL, 0, "%f", 1e10));
  SHOW("%d %s", sprintf(buffer, "%03d", 7), buffer);
  char *allocated;
  if (asprintf(&allocated, "%s%d", "x", 1) > 0)
    printf("%d %d\n", puts(allocated), fputs("", stdout));
  free(allocated);
  fflush(stdout);
  dprintf(1, "%s\n", "direct");
}

int main(void) {
  integers();
  reals();
  text();
  strings();
  return 0;
}
