// Depth-first and breadth-first search: a list of states, picked from its end or its start.
#include "explore/search/searcher.h"

enum order { DEPTH_FIRST, BREADTH_FIRST };

struct queue {
  struct searcher searcher;
  enum order order; // also which of a state's two pairs of links it uses
  struct state *first, *last;
};

// The link that points back at `state` from the one before it, or from the one after it.
static struct state **link_from_before(struct queue *queue, const struct state *state) {
  struct state *before = links_of(state)->queues[queue->order].before;
  return before ? &links_of(before)->queues[queue->order].after : &queue->first;
}

static struct state **link_from_after(struct queue *queue, const struct state *state) {
  struct state *after = links_of(state)->queues[queue->order].after;
  return after ? &links_of(after)->queues[queue->order].before : &queue->last;
}

// `next` is NULL for the end.
static void insert(struct queue *queue, struct state *state, struct state *next) {
  links_of(state)->queues[queue->order].after = next;
  links_of(state)->queues[queue->order].before = *link_from_after(queue, state);
  *link_from_after(queue, state) = *link_from_before(queue, state) = state;
}

static void queue_remove(struct searcher *searcher, struct state *state) {
  struct queue *queue = (struct queue *)searcher;
  *link_from_before(queue, state) = links_of(state)->queues[queue->order].after;
  *link_from_after(queue, state) = links_of(state)->queues[queue->order].before;
}

static void queue_add(struct searcher *searcher, struct state *parent, struct state *state) {
  struct queue *queue = (struct queue *)searcher;
  insert(queue, state, queue->order == DEPTH_FIRST ? parent : NULL);
}

static void send_to_back(struct searcher *searcher, struct state *state) {
  queue_remove(searcher, state);
  insert((struct queue *)searcher, state, NULL);
}

static struct state *queue_pick(struct searcher *searcher) {
  struct queue *queue = (struct queue *)searcher;
  return queue->order == DEPTH_FIRST ? queue->last : queue->first;
}

static struct searcher *queue_new(enum order order) {
  struct queue *queue = xcalloc(1, sizeof *queue);
  queue->order = order;
  queue->searcher = (struct searcher){.add = queue_add,
                                      .remove = queue_remove,
                                      .update = order == BREADTH_FIRST ? send_to_back : NULL,
                                      .pick = queue_pick};
  return &queue->searcher;
}

struct searcher *depth_first_new(void) { return queue_new(DEPTH_FIRST); }

struct searcher *breadth_first_new(void) { return queue_new(BREADTH_FIRST); }
