// The printf and scanf families, narrow and wide.
#include "cases.h"
#include <math.h>
#include <stdarg.h>

static char *conversion(const char *letters) {
  char *format = strcat(one("%|%|<%"), some(2, "-|+| |#|0|'"));
  return show(add(add(add(add(format, "||1|7|24"), "|||.|.0|.1|.5|.20"), letters), "||>"));
}

// Both forms are given the same format and arguments.
static void print(const char *format, ...) {
  char text[64];
  wchar_t wide[64];
  size_t size = below(4) ? COUNT_OF(text) : (size_t)below(6);
  va_list arguments, copy;
  va_start(arguments, format);
  va_copy(copy, arguments);
  memset(text, '#', sizeof text), wmemset(wide, '#', COUNT_OF(wide));
  int code = errno;
  CALL(vsnprintf, text, size, format, arguments), show_bytes(text, 32);
  errno = code;
  CALL(vswprintf, wide, size, widen(format), copy), show_wide(wide, 32);
  va_end(copy);
  va_end(arguments);
}

static void print_integer_case(void) {
  long long value = show_number(any_integer());
  if (below(2))
    print(conversion("d|i|u|o|x|X|b|hd|hhd|hu|hhx"), (int)value);
  else if (below(2))
    print(conversion("ld|lu|zd|zx|td|lo"), (long)value);
  else
    print(conversion("lld|llu|jd|jX|qd|Lu|llB"), value);
}

static void print_real_case(void) {
  double value = below(4) ? ldexp((double)any_integer(), between(-80, 10))
                          : ONE_OF(double, -0.0, 0.5, 2.5, 999999.5, 1e-5, INFINITY, NAN, -NAN);
  printf(" %a", value);
  if (below(3))
    print(conversion("f|F|e|E|g|G|a|A|lf"), value);
  else
    print(conversion("Lf|Le|Lg|La"), (long double)value / 3);
}

static void print_text_case(void) {
  use_any_locale();
  char *text = below(8) ? show(some(4, "a|bc|d|\xc3\xa9")) : NULL;
  switch (below(7)) {
  case 0: print(conversion("s"), text); break;
  case 1: print(conversion("ls|S"), text ? widen(text) : NULL); break;
  case 2: print(conversion("c|lc|C"), ONE_OF(int, 'a', 'b', 0, 0xe9)); break;
  case 3: print(conversion("p"), (void *)(intptr_t)ONE_OF(int, 0, 0x1234)); break;
  case 4: errno = between(0, 3), print(conversion("m|%|y|hy|")); break;
  case 5: print(show(one("%*.*d|%-*.*x|%0*.*d")), between(-9, 9), between(-2, 5), 42); break;
  default: print(show(one("%2$s %1$d|%1$d%1$x%2$.1s|%2$*1$s|%d\xe9%s")), between(-9, 9), "ab");
  }
}

// The format ends with %n, and has at most two other conversions that assign.
static void scan(const char *text, char *format) {
  _Alignas(16) char targets[2][3][TEXT_SIZE] = {0};
  show(text), show(strcat(format, "%n"));
  CALL(sscanf, text, format, targets[0][0], targets[0][1], targets[0][2]);
  CALL(swscanf, widen(text), widen(format), targets[1][0], targets[1][1], targets[1][2]);
  for (int i = 0; i < 6; i++) {
    size_t length = 16;
    while (length && !targets[i / 3][i % 3][length - 1])
      length--;
    show_bytes(targets[i / 3][i % 3], length);
  }
}

static char *fields(const char *letters) {
  char *format = new_text();
  for (int i = between(1, 2); i; i--)
    add(add(add(add(format, "%|%|%| %|%*|,%|%%%"), "|||1|2|5"), letters), "||| |,");
  return format;
}

static void scan_integer_case(void) {
  char *text = some(5, "0|1|19|-|+|0x|f| | |,|%|4294967296|99999999999999999999");
  scan(text, fields("d|i|u|x|o|hd|hhu|ld|lli|zu|jx"));
}

static void scan_real_case(void) {
  char *text = some(5, "0|1|25|-|.|.|e|e-2|0x|p1| | |,|inf|nan|inity");
  scan(text, fields("f|lf|lg|Le|a"));
}

static void scan_text_case(void) {
  char *text = some(6, "a|b|cd|-|]| |\n|,|%");
  scan(text, fields("s|c|[a-c]|[^,]|[]a]|[a-]|[^]-]|ls|lc|l[ab]|[c-a]"));
}

RUN_CASES(CASE(print_integer), CASE(print_real), CASE(print_text), CASE(scan_integer),
          CASE(scan_real), CASE(scan_text))
