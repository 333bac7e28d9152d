// Reading numbers gives glibc's values, end pointers and errno.
// variants: -O0 | -O2 | -m32
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define SHOW(format, call)                                      \
  do {                                                          \
    char *end;                                                  \
    errno = 0;                                                  \
    __typeof__(call) value = call;                              \
    printf(format " %d %d, ", value, (int)(end - text), errno); \
  } while (0)

static void read_all_ways(const char *text) {
  static const int bases[] = {0, 2, 10, 16, 36};
  for (size_t i = 0; i < sizeof bases / sizeof *bases; i++) {
    SHOW("%ld", strtol(text, &end, bases[i]));
    SHOW("%lu", strtoul(text, &end, bases[i]));
    SHOW("%lld", strtoll(text, &end, bases[i]));
    SHOW("%llu", strtoull(text, &end, bases[i]));
  }
  SHOW("%a", strtod(text, &end));
  printf("%d %ld %lld\n", atoi(text), atol(text), atoll(text));
}

static void scan(void) {
  int a = 0, used = 0;
  unsigned b = 0;
  float real = 0;
  char word[8] = "", letters[8] = "";
  int count = sscanf(" -12,ff 2.5 word abc1", "%d,%x %f %7s %7[a-z]%n", &a, &b, &real, word,
                     letters, &used);
  printf("%d %d %u %g %s %s %d\n", count, a, b, real, word, letters, used);
  printf("%d %d\n", sscanf("", "%d", &a), sscanf("x", "%d", &a));
}

int main(void) {
  static const char *const samples[] = {"",
                                        "-",
                                        " +7x",
                                        "0x",
                                        "0xg",
                                        "-0X1f",
                                        "0178",
                                        "zz",
                                        "1e3",
                                        "1e999",
                                        "2147483648",
                                        "-2147483649",
                                        "4294967296",
                                        "9223372036854775807",
                                        "9223372036854775808",
                                        "-9223372036854775808",
                                        "-9223372036854775809",
                                        "18446744073709551615",
                                        "18446744073709551616",
                                        "-99999999999999999999"};
  for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
    read_all_ways(samples[i]);
  scan();
  return 0;
}
