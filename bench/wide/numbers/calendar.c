// A day number survives the trip to a calendar date and back.
#include <klee/klee.h>

enum { DAYS = 12000 };

static int leap(unsigned year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

static unsigned days_since_1970(unsigned year, unsigned month, unsigned day) {
  if (month < 3) {
    year--;
    month += 12;
  }
  return 365 * year + year / 4 - year / 100 + year / 400 + (153 * (month - 3) + 2) / 5 + day -
         719469;
}

int main(void) {
  unsigned lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  unsigned seconds, year = 1970, month = 0;
  klee_make_symbolic(&seconds, sizeof seconds, "seconds");
  unsigned days = seconds / 86400, left = days;
  if (days >= DAYS)
    return 1;
  while (left >= 365u + leap(year))
    left -= 365 + leap(year++);
  lengths[1] += leap(year);
  while (left >= lengths[month])
    left -= lengths[month++];
  klee_assert(days_since_1970(year, month + 1, left + 1) == days);
  return 0;
}
