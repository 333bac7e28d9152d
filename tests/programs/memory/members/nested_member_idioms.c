// Whole rows, whole structs and trailing arrays that only look like overflows.
// variants: -O0 | -O2 | -m32
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

struct record {
  char name[4];
  int score;
};

struct __attribute__((aligned(16))) padded {
  int size;
  char data[2];
};

struct header {
  int size;
  char data[4];
};

static struct {
  int count;
  struct record records[3];
  int dirty;
} table;
static int rows[4][3], planes[2][3][4];

static void clear(struct record *record) { memset(record, 0, sizeof *record); }
static int around(int (*row)[3]) { return row[-1][0] + row[1][0]; }
static int corner(int (*plane)[4]) { return plane[2][3]; }
static void greet(struct header *header) { strcpy(header->data, "hello world"); }

int main(void) {
  size_t n = (size_t)tine_range(0, 4, "n");
  char screen[4][5] = {"a", "b", "c", "d"};
  memmove(screen[0], screen[1], n * sizeof screen[0]);
  memmove(&rows[0], &rows[1], n * sizeof rows[0]);
  clear(table.records);
  printf("%s %d %d ", screen[0], around(&rows[1]), corner(planes[0]));

  struct record own = {"abc", 1}, copy;
  char *name = own.name;
  struct record *whole = (struct record *)name;
  copy = *whole;
  copy = *(struct record *)name;
  memset(&own.name, 0, (size_t)((char *)(&own + 1) - (char *)&own.name));

  struct {
    struct header header;
    char room[12];
  } message;
  struct padded *padded = aligned_alloc(16, 32);
  greet(&message.header);
  strcpy(padded->data, "a longer text than 16");
  printf("%d %s %s\n", copy.score, message.header.data, padded->data);
  free(padded);
  return 0;
}
