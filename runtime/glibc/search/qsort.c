// qsort as a top-down merge sort. glibc's is one, so equal items end in the same order as in a
// native run, and the comparison function sees the same pairs.
#include "engine.h"
#include <stdbool.h>
#include <stdlib.h>

// glibc's limit for scratch space on the stack, where a longjmp out of the sort cannot leak it.
enum { STACK_SCRATCH_SIZE = 1024 };

struct sort {
  size_t size;
  int (*compare)(const void *, const void *);
  int (*compare_with)(const void *, const void *, void *);
  bool takes_context;
  void *context;
  char *scratch;
};

static int in_order(const struct sort *sort, const void *left, const void *right) {
  int order = sort->takes_context ? sort->compare_with(left, right, sort->context)
                                  : sort->compare(left, right);
  // Forking here keeps the addresses of the items concrete.
  return (int)__tine_split(order <= 0);
}

static void merge_sort(const struct sort *sort, char *items, size_t count) {
  if (count < 2)
    return;
  char *middle = items + count / 2 * sort->size;
  char *end = items + count * sort->size;
  merge_sort(sort, items, count / 2);
  merge_sort(sort, middle, count - count / 2);
  char *left = items;
  char *right = middle;
  size_t merged = 0;
  for (; left != middle && right != end; merged += sort->size) {
    char **from = in_order(sort, left, right) ? &left : &right;
    __tine_copy(sort->scratch + merged, *from, sort->size);
    *from += sort->size;
  }
  // What is left of the right half is in place already.
  __tine_copy(items + merged, left, middle - left);
  __tine_copy(items, sort->scratch, merged);
}

static void sort_items(struct sort sort, void *items, size_t count) {
  count = __tine_split(count);
  char on_stack[STACK_SCRATCH_SIZE];
  size_t total = count * sort.size;
  char *on_heap = total < sizeof on_stack ? NULL : __tine_allocate(total, 1, TINE_NEVER_FAILS);
  sort.scratch = on_heap ? on_heap : on_stack;
  merge_sort(&sort, items, count);
  __tine_free(on_heap);
}

void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  sort_items((struct sort){.size = size, .compare = compare}, items, count);
}

void qsort_r(void *items, size_t count, size_t size,
             int (*compare)(const void *, const void *, void *), void *context) {
  sort_items(
      (struct sort){
          .size = size, .compare_with = compare, .takes_context = true, .context = context},
      items, count);
}
