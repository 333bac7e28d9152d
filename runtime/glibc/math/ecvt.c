// ecvt, fcvt and gcvt, with glibc's limit on digits and its scaling by tens.
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = DBL_DECIMAL_DIG };

static int limited(int digits) { return digits < MOST_DIGITS ? digits : MOST_DIGITS; }

int fcvt_r(double value, int places, int *point, int *negative, char *to, size_t room) {
  if (!to) {
    errno = EINVAL;
    return -1;
  }
  *negative = isfinite(value) && signbit(value);
  value = *negative ? -value : value;
  int zeros = 0;
  for (; places < 0 && isfinite(value) && value * 0.1 >= 1; places++, zeros++)
    value *= 0.1;
  size_t length = snprintf(to, room, "%.*f", places < 0 ? 0 : limited(places), value);
  if (length >= room)
    return -1;
  size_t whole = strspn(to, "0123456789");
  *point = (int)whole + zeros;
  if (to[whole] == '.') {
    size_t skipped = *to == '0' && value != 0 ? 1 + strspn(to + 2, "0") : 0;
    memmove(to + whole, to + whole + 1, length - whole);
    memmove(to, to + skipped, length - skipped);
    *point -= (int)skipped;
  }
  for (; zeros && length + 1 < room; zeros--)
    strcpy(to + length++, "0");
  return 0;
}

int ecvt_r(double value, int digits, int *point, int *negative, char *to, size_t room) {
  int exponent = 0;
  if (isfinite(value) && value != 0) {
    const double least_power = 1e-307;
    if (fabs(value) < least_power)
      value /= least_power, exponent = DBL_MIN_10_EXP;
    double scale = 1, size = fabs(value);
    for (; size * scale < 1; exponent--)
      scale *= 10;
    for (; size >= 10 && scale * 10 <= size; exponent++)
      scale *= 10;
    value = size < 1 ? value * scale : value / scale;
  }
  if (digits <= 0 && room) {
    *to = '\0';
    *point = 1;
    *negative = isfinite(value) && signbit(value);
  } else if (fcvt_r(value, limited(digits) - 1, point, negative, to, room) != 0) {
    return -1;
  }
  *point += exponent;
  return 0;
}

char *fcvt(double value, int places, int *point, int *negative) {
  static char text[DBL_MAX_10_EXP + MOST_DIGITS + sizeof "0."];
  // Until a number has not fitted in ecvt's size, glibc adds no zeros beyond that.
  static size_t room = MOST_DIGITS + sizeof "0.";
  if (fcvt_r(value, places, point, negative, text, room) != 0)
    fcvt_r(value, places, point, negative, text, room = sizeof text);
  return text;
}

char *ecvt(double value, int digits, int *point, int *negative) {
  static char text[MOST_DIGITS + sizeof "0."];
  ecvt_r(value, digits, point, negative, text, sizeof text);
  return text;
}

char *gcvt(double value, int digits, char *to) {
  sprintf(to, "%.*g", limited(digits), value);
  return to;
}
