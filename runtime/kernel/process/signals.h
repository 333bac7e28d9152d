// Signals, as the rest of the kernel uses them.
#pragma once
#include "kernel/process/tasks.h"
#include <signal.h>

// Runs the handler at once, unless the signal is blocked. `code` is the handler's si_code.
enum delivery signal_send(int number, int code) KERNEL(signal_send);
enum delivery signal_send_value(int number, int code, union sigval value) KERNEL(signal_send_value);
// Says whether a timer is running, which could end a loop in which nothing changes. The function is
// called now, and whenever an action or the mask changes.
void signals_await_timer(bool is_set, void (*on_change)(void)) KERNEL(signals_await_timer);
// What the signal would do: run a handler, SIG_DFL to end the process, or SIG_IGN for nothing yet.
void (*signal_action_now(int number))(int) KERNEL(signal_action_now);
// Sets which signals are blocked, and delivers those that no longer are.
enum delivery signals_block(uint64_t mask) KERNEL(signals_block);
// Gives a new thread the mask of its creator.
void signals_inherit(uint64_t mask) KERNEL(signals_inherit);
uint64_t signals_blocked(void) KERNEL(signals_blocked);
// Runs the handlers of the pending signals that are not blocked.
enum delivery signals_deliver(void) KERNEL(signals_deliver);
// For exec: a signal that has a handler gets its default action.
void signals_reset(void) KERNEL(signals_reset);

// Makes SIGCHLD pending for the child's last change, unless that has been done.
void signals_announce(struct task *child) KERNEL(signals_announce);
// Whether children leave nothing to wait for.
bool signals_ignore_children(void) KERNEL(signals_ignore_children);
// With NULL, all zeros.
void signal_describe_child(const struct task *child, siginfo_t *information)
    KERNEL(signal_describe_child);
// Those that would run a handler now, with signal 1 in the lowest bit.
uint64_t signals_caught(void) KERNEL(signals_caught);
// Those that are blocked and pending.
uint64_t signals_pending(void) KERNEL(signals_pending);
// Takes the first pending signal of the set, if there is one.
bool signal_take(uint64_t set, siginfo_t *information) KERNEL(signal_take);
