// Correct code that takes pointers apart, and so must not be blamed for the wrong object.
// variants: -O0 | -O2 | -m32
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <tine.h>

struct node {
  uintptr_t both;
  int value;
};

static void swap_bytes(void *left, void *right, size_t size) {
  for (unsigned char *a = left, *b = right; size--; a++, b++)
    if (*a != *b) {
      unsigned char kept = *a;
      *a = *b;
      *b = kept;
    }
}

int main(void) {
  struct node *a = calloc(1, sizeof *a), *b = calloc(1, sizeof *b), *c = calloc(1, sizeof *c);
  a->value = 1, b->value = 2, c->value = 3;
  b->both = (uintptr_t)a ^ (uintptr_t)c;
  printf("%d ", ((struct node *)(b->both ^ (uintptr_t)a))->value);
  uintptr_t distance = (uintptr_t)b - (uintptr_t)a;
  printf("%d ", ((struct node *)((uintptr_t)a + distance))->value);
  printf("%d ", ((struct node *)((uintptr_t)c >> 2 << 2 | ((uintptr_t)a & 3)))->value);
  swap_bytes(&a, &c, sizeof a);
  printf("%d %d ", a->value, c->value);
  uintptr_t mask = -(uintptr_t)tine_range(0, 2, "side");
  printf("%d ", ((struct node *)(((uintptr_t)a & mask) | ((uintptr_t)b & ~mask)))->value);
  char buffer[64], *aligned = (char *)(((uintptr_t)buffer + 15) & ~(uintptr_t)15);
  aligned[47] = 4;
  int *from_one = &a->value - 1;
  printf("%d %d\n", aligned[47], from_one[1]);
  free(a), free(b), free(c);
  return 0;
}
