// What the engine is told of a synchronising operation. Both sides include this.
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { MOST_THREADS = 64 };

enum step_flag {
  STEP_WRITES = 1,   // it does not commute with other operations on its object
  STEP_ACQUIRES = 2, // what came before a release of the object is ordered before it
  STEP_RELEASES = 4,
  STEP_REPLACES = 8,     // its release ends the effect of earlier ones
  STEP_LOCKING = 16,     // what it adds to the object's words, a later operation takes off again
  STEP_TRIES = 32,       // it acquires nothing if its gate is shut, but does not wait
  STEP_NEEDS_BITS = 64,  // its gate is open if some bit of the mask is set, not if none is
  STEP_FOLLOWS = 128,    // it can only come after the earlier operations on its object
  STEP_YIELDS = 256,     // another thread should run next
  STEP_ENDS = 512,       // the thread never runs again
  STEP_EXITS = 1024,     // it waits until the other threads have stopped, or are waiting
  STEP_OUTLIVES = 2048,  // it waits until they have ended
  STEP_PEEKS = 4096,     // no step: it only reads what no other thread can change
  STEP_ATOMIC = 8192,    // it is one of C's atomic operations, which fences can strengthen
  STEP_COMPARES = 16384, // what it acquires and releases is left to __tine_exchanges
  STEP_ISOLATES = 32768, // it starts or ends a section that no other thread interrupts
  STEP_WAIT_SHIFT = 16,
  STEP_WAIT_MASK = 63 << STEP_WAIT_SHIFT,
  STEP_CANCELLABLE = 1 << 22, // it only tries, once its thread has been cancelled
  STEP_CANCELS = 1 << 23,     // the thread whose number is in the bits above this
  STEP_THREAD_SHIFT = 24,
  STEP_IS_PATIENT = 1 << 30, // with STEP_TRIES: it gives up only when no other thread can go on
  // No step, unless another thread's use of the object is not ordered with it. Then both orders are
  // tried.
  STEP_DESTROYS = STEP_PEEKS | STEP_WRITES,
};

// The flags for one of C's memory orders. Compilers treat consume as acquire.
static inline unsigned step_flags_of_order(unsigned order) {
  return (order == __ATOMIC_RELAXED || order == __ATOMIC_RELEASE ? 0 : STEP_ACQUIRES) |
         (order >= __ATOMIC_RELEASE ? STEP_RELEASES : 0);
}

static inline unsigned step_flags_of_load(unsigned order) {
  return STEP_ATOMIC | (step_flags_of_order(order) & STEP_ACQUIRES);
}

static inline unsigned step_flags_of_store(unsigned order) {
  return STEP_ATOMIC | STEP_WRITES | STEP_REPLACES | (step_flags_of_order(order) & STEP_RELEASES);
}

static inline unsigned step_flags_of_update(unsigned order) {
  return STEP_ATOMIC | STEP_WRITES | step_flags_of_order(order);
}

// What a thread waits for. The gate of the first three holds a thread's number plus 1, and that of
// the next two points to the object. With no mask, the step is a part of such a wait or of its end.
enum step_wait {
  WAIT_MUTEX = 1 << STEP_WAIT_SHIFT,
  WAIT_RWLOCK = 2 << STEP_WAIT_SHIFT,
  WAIT_JOIN = 3 << STEP_WAIT_SHIFT,
  WAIT_CONDITION = 4 << STEP_WAIT_SHIFT,
  WAIT_BARRIER = 5 << STEP_WAIT_SHIFT,
  WAIT_SEMAPHORE = 6 << STEP_WAIT_SHIFT,
  WAIT_ONCE = 7 << STEP_WAIT_SHIFT,
  // The start of a system call, which has no object. What it touches is found out as it runs.
  WAIT_CALL = 16 << STEP_WAIT_SHIFT,
  // The same, once something that the call has just touched is written. With STEP_TRIES it may also
  // be when no other thread can go on; see __tine_is_idle.
  WAIT_DESCRIPTOR = 17 << STEP_WAIT_SHIFT,
  WAIT_CHILD = 18 << STEP_WAIT_SHIFT,
  WAIT_SLEEP = 19 << STEP_WAIT_SHIFT,
  WAIT_SIGNAL =
      20 << STEP_WAIT_SHIFT, // only supposed to come here; the path is dropped if it does not
  WAIT_OUTSIDE = 21 << STEP_WAIT_SHIFT, // which something outside the program could end too
};

// In the gate of a read-write lock, below the count of readers.
enum { OWNER_MASK = 0xff, ONE_READER = 0x100 };

// The calls to the engine. Only one thread runs at a time, and libc's code is interrupted only at
// __tine_step.

// NOLINTBEGIN(bugprone-reserved-identifier)

// Makes a thread that will run `start(argument)`, which never returns, and gives its number. A step
// must follow at once. What is done to the two streams is not ordered among threads. The argument
// is its record, which has its number at `identity_offset`. The last three say which threads are
// alike.
int __tine_start_thread(void (*start)(void *), void *argument, const void *output,
                        const void *errors, size_t stack_size, size_t identity_offset,
                        void *(*users_function)(void *), void *users_argument,
                        uint64_t signal_mask);
// A point at which other threads may run, before an operation on `size` bytes at `object`, which
// may be NULL. The object's first 4 or 8 bytes are its gate: the thread waits until they have none
// of the bits of `mask`. The flags are above.
void __tine_step(const volatile void *object, size_t size, unsigned flags, uint64_t mask);
// Each number below `count` gets a path.
unsigned __tine_pick(unsigned count);
// Whether the user's code reads the result of the call that it is in.
int __tine_result_is_used(void);
// Whether the compare-and-exchange of the last step succeeds. It then has the first of the two
// memory orders. A weak one may fail although the values are equal.
int __tine_exchanges(int is_equal, int success, int failure, int is_weak);
// Whether the condition wait that is about to release this mutex ends with no signal.
int __tine_wakes_spuriously(const void *mutex);
// While on, no other thread runs unless this one has to wait.
void __tine_isolate(int on);
// Whether a step has cancelled the running thread.
int __tine_is_cancelled(void);
// Unless `end` is NULL, each access, loop and wait of the running thread is a cancellable step, in
// place of which a cancelled thread calls `end`. That never returns.
void __tine_cancel_anywhere(void (*end)(void));
// The thread has been joined or detached, so it does not leak.
void __tine_claim_thread(unsigned number);
// A "thread-misuse" finding, after which the path goes on.
void __tine_misuse(const char *message);

// NOLINTEND(bugprone-reserved-identifier)
