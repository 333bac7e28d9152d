// Earliest deadline first, over a few ticks.
#include <klee/klee.h>

enum { TASKS = 3, TICKS = 8 };

int main(void) {
  unsigned char period[TASKS], left[TASKS] = {0};
  int missed = 0;
  klee_make_symbolic(period, sizeof period, "period");
  for (int i = 0; i < TASKS; i++)
    klee_assume((period[i] >= 2) & (period[i] <= 20));
  for (int tick = 0; tick < TICKS; tick++) {
    int best = -1;
    for (int i = 0; i < TASKS; i++) {
      if (tick % period[i] == 0) {
        missed += left[i] > 0;
        left[i] = 2;
      }
      if (left[i] && (best < 0 || (tick / period[i] + 1) * period[i] <
                                      (tick / period[best] + 1) * period[best]))
        best = i;
    }
    if (best >= 0)
      left[best]--;
  }
  return missed;
}
