// The path goes on after a misaligned scalar, as the processor does.
// variants: -O0 | -m32
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

struct pair {
  int first, second;
};

struct __attribute__((packed)) wire {
  char kind;
  int value;
};

typedef uint32_t __attribute__((aligned(1))) loose;

int main(void) {
  char *bytes = calloc(1, 32), *at = bytes + tine_range(0, 4, "offset");
  struct pair pair = {0};
  int value = 0;
  switch (tine_range(0, 6, "choice")) {
  case 0: *(uint16_t *)at = 1; break;                 // finding: misaligned-access
  case 1: value = ((struct pair *)at)->second; break; // finding: misaligned-access
  case 2: pair = *(struct pair *)at; break;           // finding: misaligned-access
  case 3: value = ((struct wire *)at)->value + (int)*(loose *)at; break;
  case 4: memcpy(&value, at, sizeof value); break;
  default: value = *(int *)(((uintptr_t)at + 3) & ~(uintptr_t)3);
  }
  printf("%d %d\n", value, pair.first);
  free(bytes);
  return 0;
}
