// Sorting and merging bookings gives disjoint ranges that cover every booking.
#include <klee/klee.h>

enum { COUNT = 3 };
struct range {
  unsigned start, end;
};

int main(void) {
  unsigned short starts[COUNT];
  unsigned char lengths[COUNT];
  struct range sorted[COUNT], merged[COUNT];
  int size = 0;
  klee_make_symbolic(starts, sizeof starts, "starts");
  klee_make_symbolic(lengths, sizeof lengths, "lengths");
  for (int i = 0; i < COUNT; i++) {
    int at = i;
    for (; at && sorted[at - 1].start > starts[i]; at--)
      sorted[at] = sorted[at - 1];
    sorted[at] = (struct range){starts[i], starts[i] + lengths[i]};
  }
  for (int i = 0; i < COUNT; i++) {
    if (!size || merged[size - 1].end < sorted[i].start)
      merged[size++] = sorted[i];
    else if (merged[size - 1].end < sorted[i].end)
      merged[size - 1].end = sorted[i].end;
  }
  for (int i = 0; i < COUNT; i++) {
    int covers = 0;
    for (int j = 0; j < size; j++)
      covers += (merged[j].start <= sorted[i].start) & (sorted[i].end <= merged[j].end);
    klee_assert(covers == 1);
  }
  return 0;
}
