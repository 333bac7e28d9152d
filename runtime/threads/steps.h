// What the engine is told of a synchronising operation. Both sides include this.
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { MOST_THREADS = 64 };

enum step_flag {
  STEP_WRITES = 1,   // it does not commute with other operations on its object
  STEP_ACQUIRES = 2, // what came before a release of the object is ordered before it
  STEP_RELEASES = 4,
  STEP_REPLACES = 8,    // its release ends the effect of earlier ones
  STEP_LOCKING = 16,    // what it adds to the object's words, a later operation takes off again
  STEP_TRIES = 32,      // it acquires nothing if its gate is shut, but does not wait
  STEP_NEEDS_BITS = 64, // its gate is open if some bit of the mask is set, not if none is
  STEP_FOLLOWS = 128,   // it can only come after the earlier operations on its object
  STEP_YIELDS = 256,    // another thread should run next
  STEP_ENDS = 512,      // the thread never runs again
  STEP_EXITS = 1024,    // it waits until the other threads have stopped, or are waiting
  STEP_OUTLIVES = 2048, // it waits until they have ended
  STEP_PEEKS = 4096,    // no step: it only reads what no other thread can change
  STEP_WAIT_SHIFT = 13,
};

// What a thread waits for. The gate of the first three holds a thread's number plus 1, and that of
// the next two points to the object.
enum step_wait {
  WAIT_MUTEX = 1 << STEP_WAIT_SHIFT,
  WAIT_RWLOCK = 2 << STEP_WAIT_SHIFT,
  WAIT_JOIN = 3 << STEP_WAIT_SHIFT,
  WAIT_CONDITION = 4 << STEP_WAIT_SHIFT,
  WAIT_BARRIER = 5 << STEP_WAIT_SHIFT,
  WAIT_SEMAPHORE = 6 << STEP_WAIT_SHIFT,
  WAIT_ONCE = 7 << STEP_WAIT_SHIFT,
};

// In the gate of a read-write lock, below the count of readers.
enum { OWNER_MASK = 0xff, ONE_READER = 0x100 };

// The calls to the engine. Only one thread runs at a time, and libc's code is interrupted only at
// __tine_step.

// Makes a thread that will run `start(argument)`, which never returns, and gives its number. A step
// must follow at once. What is done to the two streams is not ordered among threads.
int __tine_start_thread(void (*start)(void *), void *argument, const void *output,
                        const void *errors);
// A point at which other threads may run, before an operation on `size` bytes at `object`, which
// may be NULL. The object's first 4 or 8 bytes are its gate: the thread waits until they have none
// of the bits of `mask`. The flags are above.
void __tine_step(const volatile void *object, size_t size, unsigned flags, uint64_t mask);
// Each number below `count` gets a path.
unsigned __tine_pick(unsigned count);
// Whether the user's code reads the result of the call that it is in.
int __tine_result_is_used(void);
