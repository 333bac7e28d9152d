// The data segment, which brk and sbrk grow. malloc does not use it.
#include "kernel/memory/memory.h"

#define LARGEST_SEGMENT (IS_NARROW ? UINT64_C(1) << 28 : UINT64_C(1) << 32)

static struct region *segment;
static size_t segment_size;

// Returns the break, which stays as it is if it cannot be moved there.
static char *move_break(uintptr_t wanted) {
  if (!segment)
    segment = region_new((size_t)LARGEST_SEGMENT);
  if (fork_on(wanted - (uintptr_t)segment->start <= segment->size)) {
    size_t old_end = (size_t)whole_pages(segment_size);
    segment_size = wanted - (uintptr_t)segment->start;
    size_t end = (size_t)__tine_split(whole_pages(segment_size));
    if (end > old_end)
      piece_map((struct piece){segment, old_end, end - old_end}, anonymous_run(MAPPING_WRITABLE));
    else if (end < old_end)
      piece_map((struct piece){segment, end, old_end - end}, anonymous_run(MAPPING_UNMAPPED));
  } else if (wanted > (uintptr_t)segment->start) {
    __tine_unpredictable("it allocates 4 GB or more");
  }
  return segment->start + segment_size;
}

SYSTEM_CALL(brk) { return (long)move_break((uintptr_t)a); }

int brk(void *end) {
  if ((uintptr_t)move_break((uintptr_t)end) >= (uintptr_t)end)
    return 0;
  errno = ENOMEM;
  return -1;
}

void *sbrk(intptr_t change) {
  char *old = move_break(0);
  uintptr_t wanted = (uintptr_t)old + (uintptr_t)change;
  if ((uintptr_t)move_break(wanted) == wanted)
    return old;
  errno = ENOMEM;
  return (void *)-1;
}
