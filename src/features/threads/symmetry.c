// Finds the threads that need not be taken at a point, because a twin does just the same there.
//
// Swapping two twins must leave the state as it is. So they are at the same place with the same
// values, nothing holds the number or the address of either, and they are ordered after the same
// accesses. Each schedule that starts with one is then the mirror image of one that starts with the
// other. twins.c sees to their handles. The image may race otherwise with the moves that were made
// before, so the caller flips everything, as for a state that is dropped; see state_cache.c.
#include "features/threads/fingerprint.h"

static bool is_anonymous(const struct member *member) {
  return member->status == STATUS_WAITING && !member->is_distinct && !member->has_deadline &&
         !member->owned;
}

static bool may_be_alike(const struct member *a, const struct member *b) {
  return is_anonymous(a) && is_anonymous(b) && a->own_data == b->own_data &&
         a->operation.site == b->operation.site &&
         a->operation.keys[TOUCH_OBJECT] == b->operation.keys[TOUCH_OBJECT];
}

thread_set mirrored_threads(struct fingerprint *print, thread_set awake) {
  const struct threads *threads = running_threads(print->exec);
  uint64_t digests[MOST_CACHED_THREADS] = {0};
  thread_set mirrored = 0;
  for (thread_set rest = awake & threads->twins; rest; rest &= rest - 1) {
    uint32_t a = first_thread(rest);
    thread_set later = mirrored & thread_bit(a) ? 0 : rest & threads->members[a].twins & ~mirrored;
    for (; later; later &= later - 1) {
      uint32_t b = first_thread(later);
      if (!may_be_alike(&threads->members[a], &threads->members[b]) ||
          print->views[a] != print->views[b])
        continue;
      digests[a] = digests[a] ? digests[a] : fingerprint_of_thread(print, a);
      digests[b] = digests[b] ? digests[b] : fingerprint_of_thread(print, b);
      mirrored |= digests[a] == digests[b] ? thread_bit(b) : 0;
    }
  }
  return mirrored;
}
