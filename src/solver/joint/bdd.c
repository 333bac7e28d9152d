// Debian's BuDDy keeps its one table in globals, and cannot stop after a counted number of steps.
#include "solver/joint/bdd.h"

#include "base/map.h"

#include <string.h>

enum { FIRST_ROOM = 1 << 9, MOST_ROOM = 1 << 21, STEPS_PER_POLL = 1 << 14 };

static uint32_t hash_of(const struct bdds *bdds, uint32_t a, bdd_t b, bdd_t c) {
  uint64_t mixed = ((uint64_t)a << 32 | (uint32_t)b) + (uint64_t)c * 0xD6E8FEB86659FD93U;
  return (uint32_t)(hash_u64(mixed) >> 20) & (bdds->room - 1);
}

static struct bdd_result *result_for(const struct bdds *bdds, bdd_t test, bdd_t then,
                                     bdd_t otherwise) {
  return &bdds->results[hash_of(bdds, (uint32_t)test, then, otherwise)];
}

static void link_node(struct bdds *bdds, uint32_t number) {
  struct bdd_node *node = &bdds->nodes[number];
  uint32_t *bucket = &bdds->buckets[hash_of(bdds, node->level, node->low, node->high)];
  node->next = *bucket;
  *bucket = number;
}

static void resize(struct bdds *bdds, uint32_t room) {
  struct bdd_result *old = bdds->results;
  uint32_t old_room = bdds->room;
  bdds->room = room;
  bdds->nodes = xrealloc(bdds->nodes, room * sizeof *bdds->nodes);
  free(bdds->buckets);
  bdds->buckets = xcalloc(room, sizeof *bdds->buckets);
  bdds->results = xcalloc(room, sizeof *bdds->results);
  for (uint32_t number = BDD_TRUE + 1; number < bdds->count; number++)
    link_node(bdds, number);
  for (uint32_t i = 0; i < old_room; i++)
    if (old[i].test)
      *result_for(bdds, old[i].test, old[i].then, old[i].otherwise) = old[i];
  free(old);
}

void bdds_init(struct bdds *bdds) {
  *bdds = (struct bdds){.count = BDD_TRUE + 1};
  resize(bdds, FIRST_ROOM);
  bdds->nodes[BDD_TRUE] = (struct bdd_node){.level = UINT32_MAX};
}

void bdds_free(struct bdds *bdds) {
  free(bdds->nodes);
  free(bdds->buckets);
  free(bdds->results);
  *bdds = (struct bdds){0};
}

static bool grow(struct bdds *bdds) {
  uint64_t bytes = sizeof *bdds->nodes + sizeof *bdds->buckets + sizeof *bdds->results;
  bdds->is_full |=
      bdds->room == MOST_ROOM || deadline_forbids(&bdds->deadline, bytes * 2 * bdds->room);
  if (!bdds->is_full)
    resize(bdds, 2 * bdds->room);
  return !bdds->is_full;
}

static bdd_t node_of(struct bdds *bdds, uint32_t level, bdd_t low, bdd_t high) {
  if (low == high)
    return low;
  int sign = high < 0 ? -1 : 1;
  low *= sign;
  high *= sign;
  for (uint32_t number = bdds->buckets[hash_of(bdds, level, low, high)]; number;) {
    const struct bdd_node *node = &bdds->nodes[number];
    if (node->level == level && node->low == low && node->high == high)
      return sign * (bdd_t)number;
    number = node->next;
  }
  if (bdds->count == bdds->room && !grow(bdds))
    return BDD_FALSE;
  bdds->nodes[bdds->count] = (struct bdd_node){level, low, high, 0};
  link_node(bdds, bdds->count);
  return sign * (bdd_t)bdds->count++;
}

bdd_t bdd_variable(struct bdds *bdds, uint32_t level) {
  return node_of(bdds, level, BDD_FALSE, BDD_TRUE);
}

static uint32_t level_of(const struct bdds *bdds, bdd_t f) { return bdds->nodes[abs(f)].level; }

static bdd_t cofactor(const struct bdds *bdds, bdd_t f, uint32_t level, bool value) {
  const struct bdd_node *node = &bdds->nodes[abs(f)];
  if (node->level != level)
    return f;
  bdd_t child = value ? node->high : node->low;
  return f < 0 ? -child : child;
}

static bool take_step(struct bdds *bdds) {
  if (--bdds->steps_left % STEPS_PER_POLL == 0 && deadline_has_passed(&bdds->deadline))
    bdds->is_full = true;
  return !bdds_gave_up(bdds);
}

// The operands are in their standard form, and `test` is no constant.
// NOLINTNEXTLINE(misc-no-recursion)
static bdd_t expand(struct bdds *bdds, bdd_t test, bdd_t then, bdd_t otherwise) {
  const struct bdd_result *known = result_for(bdds, test, then, otherwise);
  if (known->test == test && known->then == then && known->otherwise == otherwise)
    return known->result;
  if (!take_step(bdds))
    return BDD_FALSE;
  uint32_t level = (uint32_t)min_u64(level_of(bdds, test),
                                     min_u64(level_of(bdds, then), level_of(bdds, otherwise)));
  bdd_t sides[2];
  for (unsigned value = 0; value < 2; value++)
    sides[value] =
        bdd_choose(bdds, cofactor(bdds, test, level, value), cofactor(bdds, then, level, value),
                   cofactor(bdds, otherwise, level, value));
  bdd_t result = bdds_gave_up(bdds) ? BDD_FALSE : node_of(bdds, level, sides[0], sides[1]);
  if (!bdds_gave_up(bdds))
    *result_for(bdds, test, then, otherwise) = (struct bdd_result){test, then, otherwise, result};
  return result;
}

// 0 unless it is plain to see.
static bdd_t plain_conjunction(bdd_t a, bdd_t b) {
  if (a == BDD_FALSE || b == BDD_FALSE || a == -b)
    return BDD_FALSE;
  return a == BDD_TRUE || a == b ? b : b == BDD_TRUE ? a : 0;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bdd_t conjoin(struct bdds *bdds, bdd_t a, bdd_t b) {
  bdd_t plain = plain_conjunction(a, b);
  return plain ? plain : expand(bdds, a < b ? a : b, a < b ? b : a, BDD_FALSE);
}

// NOLINTNEXTLINE(misc-no-recursion)
bdd_t bdd_choose(struct bdds *bdds, bdd_t test, bdd_t then, bdd_t otherwise) {
  bdd_t a = test < 0 ? otherwise : then, b = test < 0 ? then : otherwise;
  test = abs(test);
  if (test == BDD_TRUE || a == b)
    return a;
  if (b == BDD_FALSE || b == test)
    return conjoin(bdds, test, a);
  if (b == BDD_TRUE || b == -test)
    return -conjoin(bdds, test, -a);
  if (a == BDD_FALSE || a == -test)
    return conjoin(bdds, -test, b);
  if (a == BDD_TRUE || a == test)
    return -conjoin(bdds, -test, -b);
  return a < 0 ? -expand(bdds, test, -a, -b) : expand(bdds, test, a, b);
}

// NOLINTNEXTLINE(misc-no-recursion)
bool bdd_satisfy_both(struct bdds *bdds, bdd_t a, bdd_t b,
                      const struct bdd_assignment *assignment) {
  bdd_t plain = plain_conjunction(a, b);
  if (abs(plain) == BDD_TRUE)
    return plain == BDD_TRUE;
  struct bdd_result disjoint = {a < b ? a : b, a < b ? b : a, BDD_FALSE, BDD_FALSE};
  struct bdd_result *known = result_for(bdds, disjoint.test, disjoint.then, BDD_FALSE);
  if (!memcmp(known, &disjoint, sizeof disjoint) || !take_step(bdds))
    return false;
  uint32_t level = (uint32_t)min_u64(level_of(bdds, a), level_of(bdds, b));
  bool present = assignment->get(assignment->context, level);
  for (unsigned flips = 0; flips < 2; flips++)
    if (bdd_satisfy_both(bdds, cofactor(bdds, a, level, present != flips),
                         cofactor(bdds, b, level, present != flips), assignment)) {
      if (flips)
        assignment->flip(assignment->context, level);
      return true;
    }
  if (!bdds_gave_up(bdds))
    *known = disjoint;
  return false;
}
