// C23's conversions of floating-point numbers to text.
#include <stdio.h>
#include <string.h>

int strfromd(char *to, size_t room, const char *format, double value) {
  return snprintf(to, room, format, value);
}

int strfromf(char *to, size_t room, const char *format, float value) {
  return snprintf(to, room, format, (double)value);
}

int strfroml(char *to, size_t room, const char *format, long double value) {
  char widened[sizeof "%.2147483647Lg"];
  int prefix = (int)strlen(format) - 1;
  snprintf(widened, sizeof widened, "%.*sL%c", prefix, format, format[prefix]);
  return snprintf(to, room, widened, value);
}
