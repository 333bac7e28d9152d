#include <tine.h>

struct __attribute__((packed)) record {
  int first;
  char rest[20];
};
typedef short __attribute__((aligned(1))) loose_short;

static int global[8];

int main(void) {
  int local[8] = {0};
  int offset = tine_range(0, 5, "offset");
  switch (tine_range(0, 5, "case")) {
  case 0: return *(int *)((char *)local + offset);  // finding: misaligned-access
  case 1: return *(int *)&((char *)global)[offset]; // finding: misaligned-access
  case 2: return ((struct record *)((char *)local + offset))->first;
  case 3: return *(loose_short *)((char *)local + offset) + *(short *)local;
  default: return ((struct record *)((char *)global + 1))->first;
  }
}
