// One of each fault of memory.
// variants: -O0 | -m32
#include <stdlib.h>
#include <string.h>
#include <tine.h>

struct record {
  int key, value;
};
static int global[4];
static const int constant = 3;

static int *escape(void) {
  int local = 1, *volatile pointer = &local;
  return pointer;
}

int main(void) {
  int *block = calloc(4, sizeof *block), local[4] = {0}, index = tine_range(-1, 5, "index");
  int (*function)(void) = NULL;
  struct record *record = NULL;
  char *text = "text";
  switch (tine_int("which")) {
  case 0: block[index] = 1; break;                        // finding: out-of-bounds
  case 1: local[index] = 1; break;                        // finding: out-of-bounds
  case 2: global[index] = 1; break;                       // finding: out-of-bounds
  case 3: record->value = 1; break;                       // finding: null-dereference
  case 4: record[index + 1].key = 1; break;               // finding: null-dereference
  case 5: text[0] = 'T'; break;                           // finding: read-only-write
  case 6: *(int *)&constant = 4; break;                   // finding: read-only-write
  case 7: free(block + 1); break;                         // finding: invalid-free
  case 8: free(global); break;                            // finding: invalid-free
  case 9: *escape() = 2; break;                           // finding: use-after-return
  case 10: function(); break;                             // finding: invalid-call
  case 11: memset(local, 0, index + 13); break;           // finding: out-of-bounds
  case 12: free(block), block[1] = 2; break;              // finding: use-after-free
  case 13: free(block), block = realloc(block, 8); break; // finding: double-free
  }
  free(block);
  return 0;
}
