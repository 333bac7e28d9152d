// Zeller's congruence agrees with Sakamoto's table.
#include <klee/klee.h>

int main(void) {
  static const int offsets[] = {0, 3, 2, 5, 0, 3, 5, 1, 4, 6, 2, 4};
  int year, month, day;
  klee_make_symbolic(&year, sizeof year, "year");
  klee_make_symbolic(&month, sizeof month, "month");
  klee_make_symbolic(&day, sizeof day, "day");
  if (year < 1600 || year > 2400 || month < 1 || month > 12 || day < 1 || day > 31)
    return 0;
  int y = year - (month < 3), m = month < 3 ? month + 12 : month;
  int table = (y + y / 4 - y / 100 + y / 400 + offsets[month - 1] + day) % 7;
  int zeller = (day + 13 * (m + 1) / 5 + y % 100 + y % 100 / 4 + y / 400 + 5 * (y / 100)) % 7;
  klee_assert((zeller + 6) % 7 == table);
  return 1;
}
