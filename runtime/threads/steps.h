// What the engine is told of a synchronising operation. Both sides include this.
#pragma once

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
