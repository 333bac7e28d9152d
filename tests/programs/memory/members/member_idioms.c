// Ways of going beyond an array that programs mean, and that are no finding.
// variants: -O0 | -O2 | -m32
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

#define CONTAINER(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))
#define CLEAR(member) memset(&state, 0, sizeof state)

struct link {
  struct link *next;
};

struct item {
  char tag[4];
  int count;
  struct link links[2];
  char name[6];
  int total;
};

struct packet {
  int size;
  char data[4];
};

struct __attribute__((aligned(32))) padded {
  long size;
  char data[1];
};

union word {
  char first[1];
  unsigned char bytes[8];
  uint64_t whole;
};

static struct item state;
static union word shared = {{1}};
static int matrix[2][3];

static int total_of(char *name) { return CONTAINER(name, struct item, name)->total; }

static int sum(const int *numbers, int count) {
  return count ? *numbers + sum(numbers + 1, count - 1) : 0;
}

int main(void) {
  int n = tine_range(0, 6, "n"), side = n & 1, grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  struct item item = {"abc", 1, {{0}}, "name", 2}, other, *heap = calloc(1, sizeof *heap);
  struct link *link = &item.links[side];
  printf("%d %d ", total_of(item.name), CONTAINER(link, struct item, links[side])->count);
  printf("%d %d ", CONTAINER(item.tag, struct item, tag)->total, ((struct item *)item.tag)->total);
  printf("%c ", ((struct item *)((uintptr_t)item.name - offsetof(struct item, name)))->tag[1]);
  other = *CONTAINER(item.tag, struct item, tag);
  free(CONTAINER(heap->name, struct item, name));

  memset(other.links, 0, sizeof other - offsetof(struct item, links));
  memcpy(other.name, item.name, sizeof other - offsetof(struct item, name));
  memcpy(&other.tag, &item, offsetof(struct item, links));
  memcpy(&state, &item, (size_t)n + sizeof item.tag);
  CLEAR(state.tag);
  memset(&state, 0, sizeof state.tag + (size_t)n);
  char *bytes = (char *)&state;
  printf("%d %d ", other.total, bytes[n + 4]);

  printf("%d %d ", sum(&grid[0][0], n), sum(&matrix[0][0], n));
  memset(grid[0], 0, sizeof grid);
  memcpy(matrix[0], grid, sizeof matrix);
  for (char *at = item.name + sizeof item.name; at > item.name;)
    *--at = 0;

  struct packet *packet = malloc(sizeof *packet + 8);
  struct padded *padded = aligned_alloc(32, 64);
  strcpy(packet->data, "0123456789");
  padded->data[n + 30] = 1;
  union word own = {{0}};
  own.whole = 0;
  printf("%c %d %d\n", packet->data[n + 4], own.first[n], shared.first[n]);
  free(packet);
  free(padded);
  return 0;
}
