#include "kernel/interrupts.h"

// Chooses what runs, on a path for each choice. Where that is nothing, it does as the second does:
// it leaves its caller's frame, and the program goes on.
interrupt_function *__tine_begin_interrupt(void);
void __tine_end_interrupt(void);

void __tine_interrupt_entry(void) {
  __tine_begin_interrupt()();
  __tine_end_interrupt();
}
