// A sum of two times carries one nanosecond too late, which only an exact second shows.
#include <assert.h>
#include <stdint.h>
#include <tine.h>

enum { SECOND = 1000000000 };

int main(void) {
  uint64_t a, b;
  TINE_SYMBOLIC(a);
  TINE_SYMBOLIC(b);
  if (a + b < a)
    return 0;
  uint64_t seconds = a / SECOND + b / SECOND + (a % SECOND + b % SECOND > SECOND);
  assert(seconds == (a + b) / SECOND); // finding: assertion
}
