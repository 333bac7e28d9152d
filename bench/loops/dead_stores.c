// A loop fills a table, and the next overwrites all but its last entries. With -DTRIMMED the dead
// stores are gone: that is less work natively, but the first loop's index becomes symbolic.
#include <tine.h>

enum { SIZE = 16, KEPT = 3 };

int main(void) {
  int table[SIZE];
  int used = tine_range(KEPT, SIZE + 1, "used");
#ifdef TRIMMED
  int first = used - KEPT;
#else
  int first = 0;
#endif
  for (int i = first; i < used; i++)
    table[i] = i;
  for (int i = 0; i < used - KEPT; i++)
    table[i] = 0;
  int total = 0;
  for (int i = 0; i < used; i++)
    total += table[i];
  tine_assert(total == 3 * used - 6);
  return 0;
}
