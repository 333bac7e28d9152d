#include "exec/state.h"

#include "exec/threads/threads.h"

#include <string.h>

static uint32_t event_terms(const struct event *event) {
  return event->kind == EVENT_OUTPUT ? event->count : 0;
}

static size_t event_size(const struct event *event) {
  return sizeof *event + event_terms(event) * sizeof(term_t);
}

struct frame *frame_copy(struct pool *pool, const struct frame *frame) {
  size_t size = frame_size(frame->function);
  struct frame *copy = memcpy(pool_take(pool, size), frame, size);
  copy->references = 1;
  if (copy->caller)
    copy->caller->references++;
  return copy;
}

struct state *state_new(struct pool *pool, struct path *path, struct memory memory) {
  struct state *state = pool_take(pool, sizeof *state);
  *state = (struct state){.path = path, .memory = memory};
  return state;
}

struct state *state_fork(struct pool *pool, const struct state *state, struct path *path) {
  struct state *copy = pool_take(pool, sizeof *copy);
  *copy = *state;
  copy->path = path;
  copy->entry = 0;
  copy->covered_new = copy->has_run = false;
  copy->own_forks = copy->promise = 0;
  copy->memory = memory_share(&state->memory);
  if (copy->trail)
    copy->trail->references++;
  event_share(copy->events);
  native_history_retain(copy->native.history);
  copy->thread.frame = frame_copy(pool, state->thread.frame);
  if (UNLIKELY(state->threads))
    copy->threads = threads_copy(pool, state->threads);
  return copy;
}

void frames_release(struct pool *pool, struct frame *frame) {
  for (struct frame *caller; frame && !--frame->references; frame = caller) {
    caller = frame->caller;
    pool_give(pool, frame, frame_size(frame->function));
  }
}

void state_free(struct pool *pool, struct solver *solver, struct state *state) {
  frames_release(pool, state->thread.frame);
  events_release(pool, state->events);
  trail_release(pool, state->trail);
  native_history_release(pool, state->native.history);
  memory_release(pool, &state->memory);
  path_release(solver, state->path);
  pool_give(pool, state, sizeof *state);
}

void frames_mark(struct terms *terms, struct map *seen, const struct frame *frame) {
  for (; frame && first_visit(seen, frame, frame->references); frame = frame->caller)
    for (uint32_t i = 0; i < frame->function->registers; i++)
      if (value_is_term(frame->registers[i])) {
        term_mark(terms, frame->registers[i].term);
        term_mark(terms, frame->registers[i].shadow);
      }
}

void state_mark(struct terms *terms, struct solver *solver, struct map *seen,
                const struct state *state) {
  term_mark(terms, state->pending);
  path_mark(solver, state->path);
  memory_mark(terms, seen, &state->memory);
  frames_mark(terms, seen, state->thread.frame);
  events_mark(terms, seen, state->events);
}

struct event *event_push(struct pool *pool, struct event **list, struct event event) {
  struct event *added = pool_take(pool, event_size(&event));
  *added = event;
  added->references = 1;
  added->earlier = *list;
  return *list = added;
}

void events_release(struct pool *pool, struct event *event) {
  for (struct event *earlier; event && !--event->references; event = earlier) {
    earlier = event->earlier;
    pool_give(pool, event, event_size(event));
  }
}

void events_mark(struct terms *terms, struct map *seen, const struct event *event) {
  for (; event && first_visit(seen, event, event->references); event = event->earlier) {
    term_mark(terms, event->term);
    for (uint32_t i = 0; i < event_terms(event); i++)
      term_mark(terms, event->bytes[i]);
  }
}
