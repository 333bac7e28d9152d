// Writes at symbolic offsets of objects that are too large to have a choice in each place.
// variants: -O0 | -O2 | -m32 | --exact | --disable=index-fork
// options: --tests=all
#include <stdlib.h>
#include <string.h>
#include <tine.h>

static unsigned char ram[8 << 20];
static struct slot {
  unsigned key, count, is_used;
} slots[8192];

static struct slot *slot_of(unsigned key) {
  unsigned at = key % 8192;
  while (slots[at].is_used && slots[at].key != key)
    at = (at + 1) % 8192;
  return &slots[at];
}

static int probe(void) {
  unsigned keys[2] = {tine_int("a"), tine_int("b")};
  for (int i = 0; i < 2; i++) {
    struct slot *slot = slot_of(keys[i]);
    *slot = (struct slot){keys[i], slot->count + 1, 1};
  }
  tine_assert(slot_of(keys[0])->count == (keys[0] == keys[1] ? 2 : 1));
  return slots[77].count;
}

int main(void) {
  unsigned i = tine_range(0, 1 << 20, "i"), j = tine_range(0, 1 << 20, "j");
  switch (tine_range(0, 5, "which")) {
  case 0:
    memset(ram + 1000, 3, 500000);
    ram[8 * i] = 90;
    ram[4000] = 1;
    tine_assert(ram[j] == (j == 4000 ? 1 : j == 8 * i ? 90 : j - 1000 < 500000 ? 3 : 0));
    return ram[8000] == 90 ? 1 : 2;
  case 1: return probe();
  case 2: {
    char text[12] = "hello, world", copy[12];
    memcpy(ram + i, text, sizeof text);
    memset(ram + j, '-', 9);
    memcpy(copy, ram + i, sizeof copy);
    tine_assert((copy[11] == '-') == (i + 11 - j < 9));
    return copy[0] == 'h' ? 3 : 4;
  }
  case 3: {
    int *block = calloc(1 << 20, sizeof *block);
    block[i] = 5;
    block = realloc(block, 2 * sizeof *block << 20);
    int found = block[j];
    free(block);
    tine_assert(found == (i == j ? 5 : 0));
    return found;
  }
  default: {
    int *block = malloc(sizeof *block << 20);
    block[i] = 6;
    if (block[i] == 6 && i == j && block[j] != 6)
      abort();
    if (block[j] == 7) // finding: uninitialised-read
      abort();
    free(block);
    return 0;
  }
  }
}
