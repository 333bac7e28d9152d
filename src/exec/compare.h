// What differs between two states.
#pragma once
#include "exec/executor.h"

// The registers of a frame that may still be read.
struct live {
  const uint64_t *bits;
  const struct instruction *call; // that the frame is waiting for, or NULL
  uint32_t next;                  // the instruction that it runs next
};

struct live live_in_frame(struct exec *exec, const struct frame *frame,
                          const struct instruction *next, bool is_waiting);

static inline bool live_has(const struct exec *exec, const struct live *live, uint32_t index) {
  return live->bits[index / 64] >> index % 64 & 1 &&
         !(live->call && flow_writes(exec->program, live->call, index));
}

static inline bool values_are_same(struct value a, struct value b) {
  return a.bits == b.bits && a.tag == b.tag;
}

// A register that is never read still keeps a block from leaking. Returns a name for it, or 0.
uint64_t register_root(const struct exec *exec, const struct frame *frame, const struct live *live,
                       uint32_t index);

// Called for a live register that differs. False stops the comparison.
typedef bool register_visitor(void *context, struct frame *frame, const struct live *live,
                              uint32_t index, struct value other);
// Whether two threads are in the same calls, and `visit` accepts each difference. It may be NULL.
bool frames_agree(struct exec *exec, const struct thread *a, const struct thread *b,
                  register_visitor *visit, void *context);

// The kernel's model relies on what it has made concrete staying so.
static inline bool object_is_systems(const struct exec *exec, const struct object *object) {
  return origin_zone(object->origin) == ZONE_STATIC &&
         !exec->program->sites.at[origin_site(object->origin)].is_users;
}

// Whether two objects are the same but for their bytes. A missing one is as a dead one.
bool objects_are_alike(const struct object *a, const struct object *b);

// Called for a page of two objects that are alike, unless it is shared. False stops.
typedef bool page_visitor(void *context, const struct object *a, const struct object *b,
                          uint64_t offset);
// Whether all objects are alike, and `visit` accepts each page.
bool memories_agree(const struct memory *a, const struct memory *b, page_visitor *visit,
                    void *context);
bool memories_have_same_blocks(const struct memory *a, const struct memory *b);
