#include "exec/frame.h"

#include "exec/memory/tree.h"

#include <string.h>

struct frame *frame_copy(struct pool *pool, const struct frame *frame) {
  size_t size = frame_size(frame->function);
  struct frame *copy = memcpy(pool_take(pool, size), frame, size);
  copy->references = 1;
  if (copy->caller)
    copy->caller->references++;
  return copy;
}

void frames_release(struct pool *pool, struct frame *frame) {
  for (struct frame *caller; frame && !--frame->references; frame = caller) {
    caller = frame->caller;
    pool_give(pool, frame, frame_size(frame->function));
  }
}

void frames_mark(struct terms *terms, struct map *seen, const struct frame *frame) {
  for (; frame && first_visit(seen, frame, frame->references); frame = frame->caller)
    for (uint32_t i = 0; i < frame->function->registers; i++)
      if (value_is_term(frame->registers[i])) {
        term_mark(terms, frame->registers[i].term);
        term_mark(terms, frame->registers[i].shadow);
      }
}
