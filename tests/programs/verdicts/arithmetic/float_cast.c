// A time in seconds is converted to int milliseconds with no upper limit.
#include <tine.h>
int main(void) {
  double seconds;
  TINE_SYMBOLIC(seconds);
  if (!(seconds >= 0))
    return 0;
  int milliseconds = (int)(seconds * 1000); // finding: float-cast-overflow
  return milliseconds == 5;
}
