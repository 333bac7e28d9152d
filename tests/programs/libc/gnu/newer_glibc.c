// The names that glibc 2.38 added, which replay supplies on an older system.
// variants: -O0 | -m32
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>
#include <wchar.h>

#define C23(name) __typeof(name) c23_##name __asm__("__isoc23_" #name)
C23(strtol);
C23(strtoull);
C23(strtoimax);
C23(strtoul_l);
C23(wcstoll);
C23(wcstoumax);
C23(wcstol_l);
C23(sscanf);
C23(swscanf);
C23(scanf);
size_t strlcpy(char *to, const char *from, size_t size);
size_t wcslcat(wchar_t *to, const wchar_t *from, size_t size);
size_t __strlcat_chk(char *to, const char *from, size_t size, size_t room);

static void read_all_ways(const char *text, int base) {
  locale_t locale = newlocale(LC_ALL_MASK, "C", NULL);
  wchar_t wide[80], *wide_end;
  char *end;
  mbstowcs(wide, text, 80);
  errno = 0;
  printf("%ld %llu", c23_strtol(text, &end, base), c23_strtoull(text, NULL, base));
  printf(" %jd %lu", c23_strtoimax(text, NULL, base), c23_strtoul_l(text, NULL, base, locale));
  printf(" %lld %ju", c23_wcstoll(wide, &wide_end, base), c23_wcstoumax(wide, NULL, base));
  printf(" %ld", c23_wcstol_l(wide, NULL, base, locale));
  printf(" %td %td %d\n", end - text, wide_end - wide, errno);
}

int main(void) {
  static const char *const texts[] = {
      "0b101", " -0B0012",
      "0b",    "0b2",
      "0x1f",  "017",
      "+9",    "0b10000000000000000000000000000000000000000000000000000000000000000000"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    for (int base = 0; base <= 16; base += 2)
      read_all_ways(texts[i], base);
  assert(c23_strtol("0b101", NULL, 0) == 5 && c23_strtol("0b101", NULL, 16) == 0xb101);

  int first = 0, second = 0;
  assert(c23_sscanf("12 0x1f", "%d%i", &first, &second) == 2 && first == 12 && second == 31);
  assert(c23_swscanf(L"010", L"%i", &first) == 1 && first == 8);
  assert(c23_scanf("") == 0);

  char text[6];
  wchar_t wide[4] = L"a";
  assert(strlcpy(text, "abc", sizeof text) == 3 && __strlcat_chk(text, "defg", 6, 6) == 7);
  assert(wcslcat(wide, L"bcde", 4) == 5 && strlcpy(NULL, "x", 0) == 1);
  printf("%s %ls\n", text, wide);

  // An older glibc cannot scan binary numbers.
  if (tine_range(0, 2, "binary")) {
    assert(c23_sscanf("-0b11 101", "%i%b", &first, &second) == 2 && first == -3 && second == 5);
    assert(c23_swscanf(L"0B110", L"%b", &first) == 1 && first == 6);
  }
  return 0;
}
