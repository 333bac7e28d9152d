// Parses a signed number, and refuses one that would overflow.
#include <klee/klee.h>
#include <limits.h>

int main(void) {
  char text[12];
  klee_make_symbolic(text, sizeof text, "text");
  text[11] = 0;
  const char *at = text;
  while (*at == ' ')
    at++;
  int is_negative = *at == '-', value = 0;
  if (*at == '-' || *at == '+')
    at++;
  for (; *at >= '0' && *at <= '9'; at++) {
    int digit = *at - '0';
    if (value > (INT_MAX - digit) / 10)
      return 1;
    value = value * 10 + digit;
  }
  klee_assert(value >= 0);
  return is_negative ? -value < 0 : 0;
}
