// Sets of input bytes.
#include "solver/inputs.h"

#include <string.h>

enum { EMPTY_SET = 0, MOST_INTERVALS = 32 };

void input_sets_forget(struct input_sets *sets) {
  slots_reset(&sets->places);
  sets->intervals.count = 0;
  VECTOR_PUSH(sets->intervals, (struct interval){0});
}

void input_sets_free(struct input_sets *sets) {
  slots_free(&sets->places);
  VECTOR_FREE(sets->intervals);
  VECTOR_FREE(sets->stack);
}

static uint32_t store(struct input_sets *sets, const struct interval *intervals, uint32_t count) {
  uint32_t place = (uint32_t)sets->intervals.count;
  VECTOR_PUSH(sets->intervals, (struct interval){count, 0});
  for (uint32_t i = 0; i < count; i++)
    VECTOR_PUSH(sets->intervals, intervals[i]);
  return place;
}

static void close_smallest_gap(struct interval *set, uint32_t count) {
  uint32_t best = 1;
  for (uint32_t i = 2; i < count; i++)
    if (set[i].first - set[i - 1].last < set[best].first - set[best - 1].last)
      best = i;
  set[best - 1].last = set[best].last;
  memmove(set + best, set + best + 1, (count - best - 1) * sizeof *set);
}

static bool equals(const struct interval *header, const struct interval *set, uint32_t count) {
  return header->first == count && memcmp(header + 1, set, count * sizeof *set) == 0;
}

static uint32_t unite(struct input_sets *sets, uint32_t left, uint32_t right) {
  if (left == right || left == EMPTY_SET || right == EMPTY_SET)
    return left == EMPTY_SET ? right : left;
  const struct interval *a = sets->intervals.at + left, *b = sets->intervals.at + right;
  struct interval both[2 * MOST_INTERVALS];
  uint32_t count = 0;
  for (uint32_t i = 1, j = 1; i <= a->first || j <= b->first;) {
    bool from_a = j > b->first || (i <= a->first && a[i].first < b[j].first);
    struct interval next = from_a ? a[i++] : b[j++];
    if (!count || next.first > (uint64_t)both[count - 1].last + 1)
      both[count++] = next;
    else if (next.last > both[count - 1].last)
      both[count - 1].last = next.last;
  }
  while (count > MOST_INTERVALS)
    close_smallest_gap(both, count--);
  if (equals(a, both, count))
    return left;
  return equals(b, both, count) ? right : store(sets, both, count);
}

void input_sets_compute(struct input_sets *sets, term_t term) {
  sets->counters->set_cache_misses++;
  VECTOR_PUSH(sets->stack, term);
  for (term_t next;
       (next = term_walk_next(sets->terms, &sets->stack, slots_visited, &sets->places));) {
    const struct term_node *node = term_node(sets->terms, next);
    uint32_t place = EMPTY_SET;
    if (node->op == TERM_INPUT)
      place = store(sets, &(struct interval){node_input_index(node), node_input_index(node)}, 1);
    for (uint32_t i = 0; i < node_child_count(node); i++)
      place = unite(sets, place, slots_get(&sets->places, node_children(node)[i]));
    slots_put(&sets->places, next, place);
  }
}

uint8_t input_set_mask(struct input_set set, uint32_t block) {
  uint8_t mask = 0;
  for (uint32_t i = 0; i < set.count && set.at[i].first / BLOCK_BYTES <= block; i++)
    if (set.at[i].last / BLOCK_BYTES >= block)
      mask |= interval_mask(set.at[i], block);
  return mask;
}
