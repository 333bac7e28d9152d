// A round-robin scheduler finishes tasks of symbolic length with no idle time.
#include <klee/klee.h>

enum { TASKS = 5, QUANTUM = 10, LONGEST = 40 };

int main(void) {
  unsigned char bursts[TASKS];
  unsigned left[TASKS], now = 0, work = 0, running = TASKS;
  klee_make_symbolic(bursts, sizeof bursts, "bursts");
  for (int i = 0; i < TASKS; i++) {
    if (bursts[i] == 0 || bursts[i] > LONGEST)
      return 1;
    work += left[i] = bursts[i];
  }
  for (int task = 0; running; task = (task + 1) % TASKS) {
    if (!left[task])
      continue;
    if (left[task] > QUANTUM) {
      left[task] -= QUANTUM;
      now += QUANTUM;
    } else {
      now += left[task];
      left[task] = 0;
      running--;
    }
  }
  klee_assert(now == work);
  return 0;
}
