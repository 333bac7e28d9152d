// Days since 1970 go to a civil date and back, with no loop.
#include <klee/klee.h>

static int days_of(int year, unsigned month, unsigned day) {
  year -= month <= 2;
  int era = year / 400;
  unsigned of_era = year - era * 400;
  unsigned of_year = (153 * (month > 2 ? month - 3 : month + 9) + 2) / 5 + day - 1;
  return era * 146097 + (int)(of_era * 365 + of_era / 4 - of_era / 100 + of_year) - 719468;
}

int main(void) {
  int days;
  klee_make_symbolic(&days, sizeof days, "days");
  if (days < 0 || days > 200000)
    return 1;
  int shifted = days + 719468, era = shifted / 146097;
  unsigned of_era = shifted - era * 146097;
  unsigned year = (of_era - of_era / 1460 + of_era / 36524 - of_era / 146096) / 365;
  unsigned of_year = of_era - (365 * year + year / 4 - year / 100);
  unsigned march = (5 * of_year + 2) / 153;
  unsigned day = of_year - (153 * march + 2) / 5 + 1, month = march < 10 ? march + 3 : march - 9;
  klee_assert(day >= 1 && day <= 31 && month >= 1 && month <= 12);
  klee_assert(days_of(year + era * 400 + (month <= 2), month, day) == days);
  return 0;
}
