// Each fault comes only after its loop has been compiled, and on the last turn of it.
// variants: -O0 | --enable=jit
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

enum { TURNS = 40000 };

struct record {
  char name[12];
  int count;
};

static int late(int i) { return i == TURNS - 1; }
static int first_of(const int *items) { return *items; } // finding: use-after-return

static void put(char *text, int place) {
  text[place] = 1; // finding: out-of-bounds
}

static int run(int which, int i, int *block) {
  struct record record;
  const int *stale = block;
  int maybe;
  switch (which) {
  case 0: return block[i % 8 + late(i)];                // finding: out-of-bounds
  case 1: return (INT_MAX - TURNS + 2 + i) & 1;         // finding: signed-overflow
  case 2: return 7 / (TURNS - 1 - i);                   // finding: division-by-zero
  case 3: return (int)(1U << (i % 32 + late(i)) >> 31); // finding: invalid-shift
  case 4: put(record.name, i % 9 + late(i) * 9); return 0;
  case 5:
    if (!late(i))
      maybe = i;
    return maybe > 3 ? block[1] : 0; // finding: uninitialised-read
  case 6: {
    int inner = i;
    stale = late(i) ? &inner : block;
  }
    return first_of(stale);
  case 7: return *(int *)((char *)block + late(i));        // finding: misaligned-access
  case 8: memcpy(block + 2 - late(i), block, 8); return 0; // finding: overlapping-copy
  default: return *(late(i) ? NULL : block);               // finding: null-dereference
  }
}

int main(void) {
  int which = tine_split(tine_range(0, 11, "which")), *block = calloc(8, sizeof *block);
  for (int i = 0; i < TURNS && which < 10; i++)
    run(which, i, block);
  for (int i = 0; i < TURNS && which == 10; i++) {
    if (late(i))
      free(block);
    block[3]++; // finding: use-after-free
  }
  free(block);
  return 0;
}
