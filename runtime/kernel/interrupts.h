// Lets a function interrupt the program, as a signal's handler does.
#pragma once
#include "kernel/kernel.h"

typedef void interrupt_function(void);

// From now on `function` may run between any two accesses that `handler` can observe or change, as
// often as --max-interrupts says. `handler` is the user's function that it leads to, `given` is any
// pointer that this gets, and the flags are in tables.h. With a null `handler` it no longer may. It
// is not called while any such function runs, or from inside libc. While there are several threads
// or processes it is called in any of them, even after it no longer may be, and must then do
// nothing.
void __tine_allow_interrupt(interrupt_function *entry, interrupt_function *function,
                            interrupt_function *handler, const void *given, int flags);
// The engine calls this where an interrupt may come.
void __tine_interrupt_entry(void);

static inline void interrupt_allow(interrupt_function *function, void (*handler)(int),
                                   const void *given, int flags) {
  __tine_allow_interrupt(__tine_interrupt_entry, function, (interrupt_function *)handler, given,
                         flags);
}

// Comes before each wait. It drops a path on which an interrupt has come that the program has not
// noticed, since that could as well come during the wait.
void __tine_will_wait(void);
