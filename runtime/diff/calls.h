// The calls that only the driver of `tine diff` makes to the engine, like those of engine.h.
#pragma once
#include "diff/tables.h"

// After both versions.
enum { STAGE_COMPARING = VERSION_COUNT };

enum storage {
  STORAGE_NONE, // the pointer is null, a function's or a mere number
  STORAGE_GONE, // the object was freed, or its function has returned
  STORAGE_STATIC,
  STORAGE_HEAP,
  STORAGE_STACK,
};

struct extent {
  char *base;
  size_t size, storage;
};

enum content {
  CONTENT_NUMBER,
  CONTENT_UNSET,
  CONTENT_FUNCTION,
  CONTENT_POINTER,
  CONTENT_PROMISE,
  CONTENT_KEPT_PROMISE,
};

// It must not return.
typedef void exit_catcher(int status, int check_leaks);

// NOLINTBEGIN(bugprone-reserved-identifier)

// Starts a version, whose __tine_exit calls the catcher instead; or the comparison. The new version
// is given the old one's inputs, by name and in order, and the path's output starts again.
void __tine_enter_stage(int stage, exit_catcher *catcher);
void __tine_check_leaks(void);

// The living, writable object that follows `object` in that storage, or the first for null.
void *__tine_next_object(const void *object, int storage);
// A static copy of a whole object, in one step. A snapshot's pointers keep no block from being a
// leak.
void *__tine_clone(const void *object, int is_snapshot);
// Exchanges an object's bytes and life with those of its living clone.
void __tine_exchange(void *object, void *clone);

void __tine_locate(const void *pointer, struct extent *extent);
// What at most a pointer's bytes hold. It uses no promise.
int __tine_content(const void *bytes, size_t size);
// How many leading bytes are surely the same, with no query.
size_t __tine_alike(const void *old, const void *new, size_t size);
// Whether they are the two versions of one function.
int __tine_are_twins(const void *old, const void *new);

// A condition: the number that starts at `new` is not that at `old`. Bits that the old one leaves
// unset do not count. For VALUE_REAL it is concrete, and 1 binds the path to inputs that show it.
int __tine_differs(const void *old, const void *new, uint32_t kind, uint32_t shift, uint32_t width);
int __tine_outputs_differ(int stream);
// The finding, at `function`, that `what` is not the same. For VALUE_OUTPUT, `shift` is the stream.
// With `is_real`, the path is dropped instead if exact arithmetic cannot take it.
_Noreturn void __tine_report_difference(const void *old, const void *new, uint32_t kind,
                                        uint32_t shift, uint32_t width, const char *what,
                                        const void *function, int is_real);
// NOLINTEND(bugprone-reserved-identifier)
