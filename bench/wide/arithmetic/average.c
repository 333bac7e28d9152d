// Counts the alarms of a moving average in floating point.
#include <klee/klee.h>

int main(void) {
  unsigned char samples[3];
  float mean = 0;
  int alarms = 0;
  klee_make_symbolic(samples, sizeof samples, "samples");
  for (int i = 0; i < 3; i++) {
    mean += (samples[i] - mean) * 0.25f;
    if (mean > 100.0f)
      alarms++;
  }
  return alarms;
}
