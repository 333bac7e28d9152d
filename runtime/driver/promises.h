// The calls that only a generated driver makes to the engine, which are like those of engine.h.
//
// A promise is a pointer that has no value yet. The program can copy it at no cost. Just before an
// instruction uses one, the engine calls the keeper, and afterwards it runs the instruction again.
#pragma once
#include <stdint.h>

enum promise_state {
  PROMISE_OPEN,
  PROMISE_NOT_NULL, // which answers a comparison with null, and nothing else
  PROMISE_KEPT,
};

enum promise_use { USE_NULL_TEST, USE_COMPARISON, USE_ADDRESS, USE_BITS };

// The start of an object that __tine_map returned.
struct promise {
  void *value; // until it is kept, what it would be if nothing used it
  uintptr_t state;
};

// `other` is what the promise is compared with, or null. It must end with __tine_resume.
typedef void promise_keeper(struct promise *promise, uintptr_t use, void *other);

// For __tine_allocate: no line of the program made the block.
enum { TINE_NO_SITE = 4 };

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__tine_promise(struct promise *promise, promise_keeper *keeper);
_Noreturn void __tine_resume(void);
// Records that a bound on inputs has cut a path. This one goes on.
void __tine_note_depth(const char *detail);
// The path is lost if it runs about this many more instructions. 0 lifts the limit.
void __tine_limit_steps(uint32_t steps);
// A test of a path that exits gets a snapshot of all that this static array of pointers leads to.
void __tine_watch_objects(void *const *objects);
// NOLINTEND(bugprone-reserved-identifier)
