// Reads and writes at symbolic offsets, of numbers, structs and pointers, in small and large
// objects. variants: -O0 | -O2 | -m32 | --enable=index-fork options: --tests=all
#include <stdio.h>
#include <string.h>
#include <tine.h>

struct entry {
  char tag;
  int value;
  const char *name;
};
static struct entry entries[] = {{1, 10, "one"}, {2, 20, NULL}, {3, 30, "three"}};
static unsigned char large[20000];

int main(void) {
  switch (tine_range(0, 4, "which")) {
  case 0: {
    int small[8] = {0}, i = tine_range(0, 8, "i"), j = tine_range(0, 8, "j");
    small[i] = 5;
    small[j] += 2;
    tine_assert(small[i] == (i == j ? 7 : 5));
    return small[3];
  }
  case 1: {
    struct entry copy = entries[tine_range(0, 3, "i")];
    const char *name = entries[tine_range(0, 3, "j")].name;
    return puts(name ? name : "none") > 0 ? copy.value : 0;
  }
  case 2: {
    int i = tine_range(0, sizeof large, "i");
    large[i] = 9;
    if (large[17001] == 9)
      tine_assert(i == 17001);
    return large[17001];
  }
  default: {
    unsigned char bytes[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    unsigned word;
    memcpy(&word, bytes + tine_range(0, 9, "i"), sizeof word);
    memcpy(bytes + tine_range(0, 9, "j"), &word, sizeof word);
    if (bytes[0] == 6)
      tine_assert(word == 0x09080706);
    return bytes[5];
  }
  }
}
