// Idioms that look like the faults beside this file, and are none.
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>
struct link {
  struct link *next;
};
struct item {
  char tag[4];
  struct link link;
  int count, total;
};
struct packet {
  int size;
  char data[1];
};
struct __attribute__((packed)) wire {
  char kind;
  uint32_t value;
};
static void drop(struct packet *packet) { free(packet); }
int main(void) {
  int n = tine_range(0, 8, "n"), grid[2][4] = {{0}};
  struct item item = {"abc"}, *same = &item;
  struct item *owner = (struct item *)((char *)&item.link - offsetof(struct item, link));
  memset(&owner->count, 0, sizeof item - offsetof(struct item, count));
  item = *same;
  struct packet *packet = malloc(sizeof *packet + 8);
  packet->data[n] = 1;
  struct wire wire[2] = {{0}};
  wire[n & 1].value = 1u << 31;
  memcpy(&item.total, (char *)grid + n, sizeof item.total);
  int is_inside = (uintptr_t)packet >= (uintptr_t)grid && (uintptr_t)packet < (uintptr_t)(grid + 2);
  ((void (*)(void *))drop)(packet);
  return is_inside + item.total;
}
