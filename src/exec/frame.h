// Frames and threads. A thread's newest frame is its own. The frames below may be shared between
// states, and are copied on return.
#pragma once
#include "base/alloc.h"
#include "ir/program.h"

enum { STACK_LIMIT = 8 << 20 }; // Linux's default

struct frame {
  uint32_t references;
  uint32_t call_path; // 0 until someone asks
  const struct function *function;
  struct frame *caller;
  struct instruction *call; // in the caller
  uint64_t objects;         // the origin of its newest stack object, or 0
  uint32_t stack_bytes;     // the least that the native stack would hold, this frame included
  uint32_t serial;          // what setjmp knows it by, or 0
  struct value registers[];
};

// A stack is full when its frame's `stack_bytes`, read as signed, passes STACK_LIMIT. So a thread
// with another size starts its count at the difference, and a call needs no look at the thread.
struct thread {
  struct frame *frame;
  struct instruction *next;
  uint32_t number, stack_size; // both are 0 for the main thread
  uint32_t coroutine;          // whose stack it runs on, or 0 for its own
};

static inline size_t frame_size(const struct function *function) {
  return sizeof(struct frame) + function->registers * sizeof(struct value);
}
struct frame *frame_copy(struct pool *pool, const struct frame *frame);
void frames_release(struct pool *pool, struct frame *frame);
void frames_mark(struct terms *terms, struct map *seen, const struct frame *frame);
// Starts a frame, whose parameters are left for the caller to fill in. `call` is NULL for the
// first.
static inline struct frame *frame_enter(struct pool *pool, struct thread *thread,
                                        struct instruction *call, const struct function *function) {
  struct frame *frame = pool_take(pool, frame_size(function)), *caller = thread->frame;
  *frame = (struct frame){.references = 1, .function = function, .caller = caller, .call = call};
  if (call) {
    uint32_t reused = call->flags & FLAG_TAIL ? caller->function->stack_bytes : 0;
    frame->stack_bytes = caller->stack_bytes - reused;
  }
  frame->stack_bytes += function->stack_bytes;
  for (uint32_t i = 0; i < function->registers; i++)
    frame->registers[i] = value_word(0);
  thread->frame = frame;
  return frame;
}
// Frees the thread's newest frame, and makes its caller the thread's own.
static inline void thread_pop(struct pool *pool, struct thread *thread) {
  struct frame *caller = thread->frame->caller;
  pool_give(pool, thread->frame, frame_size(thread->frame->function));
  if (UNLIKELY(caller->references > 1)) {
    caller->references--;
    caller = frame_copy(pool, caller);
  }
  thread->frame = caller;
}

// Makes a frame that may be shared its holder's own.
static inline struct frame *frame_own(struct pool *pool, struct frame **holder) {
  if ((*holder)->references > 1) {
    (*holder)->references--;
    *holder = frame_copy(pool, *holder);
  }
  return *holder;
}

// The frame that setjmp has given that serial, at or below this one; or NULL.
static inline const struct frame *frame_with_serial(const struct frame *frame, uint32_t serial) {
  while (frame && frame->serial != serial)
    frame = frame->caller;
  return serial ? frame : NULL;
}

// Whether the callee is to take the running frame's place. The user's frame stays below the
// runtime's, since a fault there is reported at the user's call.
static inline bool call_jumps(const struct thread *thread, const struct instruction *call,
                              const struct function *callee) {
  return call->flags & FLAG_JUMPS && (!callee->in_runtime || thread->frame->function->in_runtime);
}
// The newest frame takes its caller's place, which has no objects. The first frame stays.
static inline void thread_drop_caller(struct pool *pool, struct thread *thread) {
  struct frame *frame = thread->frame, *dropped = frame->caller;
  if (!dropped->call)
    return;
  frame->caller = dropped->caller;
  frame->call = dropped->call;
  frame->stack_bytes =
      dropped->stack_bytes - dropped->function->stack_bytes + frame->function->stack_bytes;
  pool_give(pool, dropped, frame_size(dropped->function));
}
