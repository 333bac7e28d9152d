// What the cache of states knows a threaded state by.
#pragma once
#include "features/threads/insides.h"

enum { MOST_CACHED_THREADS = 32 };

// Something that is so in a state. It covers one with the same subject and no fewer bits.
struct state_fact {
  uint64_t subject;
  uint64_t holders; // of an access: the threads and objects that are ordered after it
  uint32_t asleep;
  uint32_t length; // of the path, in moves; 0 where that does not matter
};

// A thread or an object that holds a vector clock.
struct clock_holder {
  uint64_t name, bit; // the bit is 0 if there was none left
  uint64_t kind;      // its name, but for its thread
  uint32_t thread;    // MOST_CACHED_THREADS if it is no one thread's
  struct clock_view {
    const uint32_t *times;
    uint32_t width;
  } clock, strong; // the second is as if every atomic operation had the strongest order
};

// All but `holder_bits` is for one state, and keeps its room for the next.
struct fingerprint {
  struct exec *exec;
  uint64_t digest;
  uint64_t work;       // in words looked at, over all states
  bool uses_addresses; // some value depends on an address, and is no plain pointer
  bool is_of_thread;   // only one thread's own objects have numbers
  bool is_incomplete;  // the state's future depends on something that is left out
  struct map names;    // from the identity of an object that is newer than the epoch, to its number
  VECTOR(const struct object *) named; // those that are alive, in that order
  VECTOR(struct state_fact) facts;
  VECTOR(struct clock_holder) holders;
  uint32_t known[MOST_CACHED_THREADS][MOST_CACHED_THREADS]; // by each thread, once it goes on
  uint64_t views[MOST_CACHED_THREADS]; // for each, a digest of which of the facts it holds
  // For symmetry:
  thread_set anonymous;
  uint32_t member; // whose frames are being digested; MOST_THREADS after that
  uint8_t order[MOST_CACHED_THREADS], positions[MOST_CACHED_THREADS]; // each the other's inverse
  uint64_t thread_digests[MOST_CACHED_THREADS];
  struct map
      own_objects; // from the identity of an anonymous twin's record or variable, to its index
  VECTOR(struct keyed_place) conditions; // on which they wait
  struct map holder_bits;
};

// fingerprint.c

// Digests the running state, which waits at a point.
void fingerprint_take(struct fingerprint *print);
// What the digest calls the object, which may have gone; 0 if nothing can reach it any more.
uint64_t fingerprint_name(const struct fingerprint *print, uint64_t origin);

// symmetry.c

thread_set anonymous_twins(const struct exec *exec);
// Finds the order in which to take the threads, from the digests of the anonymous ones.
void symmetry_sort(struct fingerprint *print);
// Those that a twin with a lower number stands for. The state's accesses have been added.
thread_set mirrored_threads(const struct fingerprint *print, thread_set awake);

// unordered.c

// Then adds a fact for each access that some thread could still race with.
void fingerprint_add_accesses(struct fingerprint *print);
