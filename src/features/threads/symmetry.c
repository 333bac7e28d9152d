// Makes use of twins that could be swapped; twins.c sees to their handles.
//
// A twin is anonymous if nothing holds its number or an address of its own, apart from the set of
// waiters of the condition variable that it waits on. The fingerprint takes such twins in the order
// of their own digests, so states that differ only in which twin does what are one state.
//
// If swapping two leaves even the unordered accesses as they are, each schedule that starts with
// one is the mirror image of one that starts with the other. So only the first is taken. The image
// may race otherwise with the moves that were made before, so the caller flips everything, as for a
// state that is dropped; see state_cache.c.
#include "exec/compare.h"
#include "features/threads/fingerprint.h"

static bool is_anonymous(const struct member *member) {
  return member->status == STATUS_WAITING && !member->is_distinct && !member->has_deadline &&
         !member->owned;
}

// A thread that wakes others has their numbers in its registers. Its steps are those on libc's own
// memory that are no part of a wait, and those that only let others run.
static bool may_be_waking(const struct exec *exec, const struct member *member) {
  const struct operation *operation = &member->operation;
  if (member->status == STATUS_ENDED || member->status == STATUS_NEW || wait_of(operation))
    return false;
  const struct object *object =
      operation->origin ? memory_find(&exec->state->memory, operation->origin) : NULL;
  return object ? object_is_systems(exec, object) : !operation->flags;
}

thread_set anonymous_twins(const struct exec *exec) {
  const struct threads *threads = running_threads(exec);
  thread_set set = 0;
  for (uint32_t i = 0; twins_are_alike(exec) && threads->twins && i < threads->count; i++) {
    if (may_be_waking(exec, &threads->members[i]))
      return 0;
    set |= is_anonymous(&threads->members[i]) ? thread_bit(i) & threads->twins : 0;
  }
  return set;
}

void symmetry_sort(struct fingerprint *print) {
  const struct threads *threads = running_threads(print->exec);
  for (uint32_t i = 0; i < threads->count; i++)
    print->order[i] = (uint8_t)i;
  for (thread_set rest = print->anonymous; rest; rest &= rest - 1) {
    uint8_t *least = &print->order[first_thread(rest)];
    for (thread_set later = rest & threads->members[first_thread(rest)].twins; later;
         later &= later - 1) {
      uint8_t *other = &print->order[first_thread(later)], number = *other;
      if (print->thread_digests[number] < print->thread_digests[*least]) {
        *other = *least;
        *least = number;
      }
    }
  }
  for (uint32_t i = 0; i < threads->count; i++)
    print->positions[print->order[i]] = (uint8_t)i;
}

thread_set mirrored_threads(const struct fingerprint *print, thread_set awake) {
  const struct threads *threads = running_threads(print->exec);
  thread_set mirrored = 0;
  for (thread_set rest = awake & print->anonymous; rest; rest &= rest - 1) {
    uint32_t a = first_thread(rest);
    for (thread_set later = rest & threads->members[a].twins; later; later &= later - 1) {
      uint32_t b = first_thread(later);
      if (print->thread_digests[a] == print->thread_digests[b] &&
          print->views[a] == print->views[b])
        mirrored |= thread_bit(b);
    }
  }
  return mirrored;
}
