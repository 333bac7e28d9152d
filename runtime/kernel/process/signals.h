// Signals that the process sends to itself.
#pragma once
#include "kernel/clock.h"
#include <signal.h>

// Runs the handler at once, unless the signal is blocked. `code` is the handler's si_code.
enum delivery signal_send(int number, int code) KERNEL(signal_send);
// Says whether a timer is running, which could end a loop in which nothing changes.
void signals_await_timer(bool is_set) KERNEL(signals_await_timer);
// Sets which signals are blocked, and delivers those that no longer are.
enum delivery signals_block(uint64_t mask) KERNEL(signals_block);
// Gives a new thread the mask of its creator.
void signals_inherit(uint64_t mask) KERNEL(signals_inherit);
uint64_t signals_blocked(void) KERNEL(signals_blocked);
