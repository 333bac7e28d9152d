// Clamps each reading to a range: branches in a loop that a pass can turn into selects.
#include <tine.h>

enum { COUNT = 5, LOW = -20, HIGH = 50 };

int main(void) {
  int readings[COUNT], total = 0;
  TINE_SYMBOLIC(readings);
  for (int i = 0; i < COUNT; i++) {
    int reading = readings[i];
    if (reading < LOW)
      reading = LOW;
    if (reading > HIGH)
      reading = HIGH;
    total += reading;
  }
  tine_assert(total <= COUNT * HIGH);
  return 0;
}
