// How much memory Tine uses, together with the solvers that it runs as other processes.
#pragma once
#include "base/vector.h"

#include <stdbool.h>
#include <sys/types.h>

// A zeroed one has no limit.
struct memory_use {
  uint64_t limit; // bytes; 0 for none
  uint64_t peak, last;
  double due; // when `last` must be measured again
  VECTOR(struct memory_child {
    pid_t process;
    uint64_t inherited; // what it shares with this process, being a fork of it
  }) children;
};

// Of this process alone.
uint64_t resident_bytes(void);

// Counts a child, and whatever it starts, until it is removed. These two ignore a NULL `use`.
void memory_add_child(struct memory_use *use, pid_t process, bool is_fork);
void memory_remove_child(struct memory_use *use, pid_t process);

uint64_t memory_measure(struct memory_use *use);
// The most that has been in use at one time.
uint64_t memory_peak(struct memory_use *use);
// Whether a query may go on, if it could take `more` bytes at once. It is cheap enough to poll.
bool memory_has_room(struct memory_use *use, uint64_t more);
