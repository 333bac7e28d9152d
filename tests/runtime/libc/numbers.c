// Conversions between numbers and text, and the rest of <stdlib.h>.
#include "cases.h"
#include <inttypes.h>
#include <malloc.h>
#include <math.h>
#include <strings.h>
#include <unistd.h>

#define READ(function, text, ...)            \
  do {                                       \
    __typeof(text) end = (text) + 99;        \
    CALL(function, text, &end, __VA_ARGS__); \
    show_number(end - (text));               \
  } while (0)

static void integer_case(void) {
  char *text = add(add(one("||| |\t"), "|||-|+|--"), "|||0|0x|0X|0b");
  show(strcat(text, some(3, "0|1|7|9|f|z|2147483648|9223372036854775807|18446744073709551616| ")));
  int base = (int)show_number(ONE_OF(int, 0, 0, 10, 10, 16, 2, 8, 36, 1, 37, -1));
  wchar_t *wide = widen(text);
  READ(strtol, text, base);
  READ(strtoul, text, base);
  READ(strtoll, text, base);
  READ(strtoumax, text, base);
  READ(wcstol, wide, base);
  READ(wcstoul, wide, base);
  READ(wcstoimax, wide, base);
  READ(wcstoull, wide, base);
  CALL(atoi, text), CALL(atol, text);
}

#define READ_REAL(function, text, length)             \
  do {                                                \
    __typeof(text) end;                               \
    __auto_type value = function(text, &end);         \
    printf(" " #function " %La", (long double)value); \
    show_bytes(&value, length);                       \
    show_number(end - (text)), show_errno();          \
  } while (0)

static void real_case(void) {
  char *text = add(one("||| "), "||-|+");
  if (below(5)) {
    strcat(add(text, "|||0x"), some(3, "0|1|5|9|.|.|17976931348623158|22250738585072011|f"));
    add(text, "||e|e5|e-7|E+38|e-45|e-39|e308|e-308|e-324|e999|p3|p-1074|p-149|p1024|p|e-");
  } else {
    add(add(text, "inf|INFINITY|infin|nan|NAN|in"), "|||(|()|(12)|(0x7f)|(a_b)|(-)");
  }
  show(text);
  wchar_t *wide = widen(text);
  READ_REAL(strtod, text, 8);
  READ_REAL(strtof, text, 4);
  READ_REAL(wcstod, wide, 8);
  if (!strstr(text, "e999") && !strstr(text, "e-3"))
    READ_REAL(strtold, text, 10);
}

static void digits_case(void) {
  double value = below(5) ? ldexp((double)any_integer(), between(-70, 5))
                          : ONE_OF(double, 0, -0.0, 0.5, 9.9999, 1e-5, 1e22, INFINITY, NAN);
  // On i386, glibc scales by tens with the x87's excess precision.
  int count = between(sizeof(long) == 4 ? 0 : -2, 20), point, negative;
  char text[64];
  printf(" %a %d", value, count);
  show(ecvt(value, count, &point, &negative)), show_number(point), show_number(negative);
  show(fcvt(value, count, &point, &negative)), show_number(point), show_number(negative);
  show(gcvt(value, count, text));
}

static void arithmetic_case(void) {
  long long a = show_number(any_integer()), b = show_number(any_integer() | 2);
  CALL(ffs, (int)a), CALL(ffsll, a), CALL(imaxabs, a | 1), CALL(abs, (int)a | 1);
  if ((int)b != -1) {
    div_t narrow = div((int)a, (int)b);
    lldiv_t wide = lldiv(a, b);
    printf(" %d %d %lld %lld", narrow.quot, narrow.rem, wide.quot, wide.rem);
  }
  show(l64a((long)a)), CALL(a64l, show(some(7, ".|/|0|9|A|z|z|!")));
  CALL(rpmatch, show(some(2, "y|N|es| |Y|o")));
}

static void generators_case(void) {
  unsigned seed = (unsigned)show_number(any_integer());
  unsigned short parts[7] = {(unsigned short)seed, 2, 3, 4, 5, 6, 7};
  if (!below(10))
    srand(seed), CALL(rand), CALL(random);
  CALL(rand_r, &seed);
  srand48((long)seed), CALL(lrand48), CALL(mrand48), printf(" %a", drand48());
  CALL(nrand48, parts), CALL(jrand48, parts), printf(" %a", erand48(parts));
  lcong48(parts), CALL(lrand48), show_number(seed48(parts)[1]), CALL(lrand48);
}

static void environment_case(void) {
  static char settings[6][16];
  clearenv();
  for (int i = 0; i < 6; i++) {
    char *name = show(one("A|A|B|AB||A=|=")), *value = one("|1|x=y");
    switch (below(4)) {
    case 0: CALL(setenv, name, value, below(2)); break;
    case 1: CALL(unsetenv, name); break;
    case 2: CALL(putenv, show(strcat(add(strcpy(settings[i], name), "=|=|"), value))); break;
    default: show(getenv(name));
    }
  }
  for (char **setting = environ; setting && *setting; setting++)
    show(*setting);
  clearenv();
}

static void options_case(void) {
  char *text = show(some(5, "ro|rw|size|=|4|,|,")), *value, *names[] = {"ro", "size", NULL};
  while (*text)
    CALL(getsubopt, &text, names, &value), show(value);
}

static void directory_case(void) {
  size_t size = show_number(ONE_OF(int, 0, 1, 2, 4096));
  char text[4096], *name;
  chdir("/");
  free(show(getcwd(NULL, size))), show_errno();
  show(getcwd(text, size)), show_errno();
  name = realpath(show(some(4, "/|.|..|dev|null|none")), NULL);
  free(show(name));
  if (!name)
    show_errno();
}

RUN_CASES(CASE(integer), CASE(real), CASE(digits), CASE(arithmetic), CASE(generators),
          CASE(environment), CASE(options), CASE(directory))
