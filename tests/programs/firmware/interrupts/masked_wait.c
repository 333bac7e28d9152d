// Waiting for a handler is a hang only while it is masked.
// options: --cflag=-mcpu=cortex-m4 --interrupt done
#include <tine.h>

static volatile int is_done;

void done(void) { is_done = 1; }

int main(void) {
  while (!is_done) {
  }
  __asm__ volatile("cpsid i");
  is_done = tine_range(0, 2, "done");
  while (!is_done) { // finding: hang
  }
}
