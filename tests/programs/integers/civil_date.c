// Any day within 2,700 years of 1970 becomes a date with a valid day and month.
#include <assert.h>
#include <tine.h>

int main(void) {
  int days = tine_range(-1000000, 1000000, "days") + 719468;
  int era = (days >= 0 ? days : days - 146096) / 146097;
  unsigned day_of_era = days - era * 146097;
  unsigned year = (day_of_era - day_of_era / 1460 + day_of_era / 36524 - day_of_era / 146096) / 365;
  unsigned day_of_year = day_of_era - (365 * year + year / 4 - year / 100);
  unsigned month = (5 * day_of_year + 2) / 153;
  unsigned day = day_of_year - (153 * month + 2) / 5 + 1;
  assert(day >= 1 && day <= 31 && month < 12);
}
