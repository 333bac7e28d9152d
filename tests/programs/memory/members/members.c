// An access may not leave the array member or the row that its pointer came from.
// variants: -O0 | -m32
// options: --cflag=-w
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

struct account {
  char name[8];
  int admin;
  short codes[3];
  struct {
    int id;
    char tag[4];
  } inner;
  union {
    char small[2];
    char large[4];
  } either;
  int grid[2][3];
  char last;
};

static struct account shared, table[3];
static char words[3][4];

static void fill(char *to, int count) {
  while (count--)
    *to++ = 'x'; // finding: out-of-bounds
}

int main(void) {
  struct account own = {0}, *heap = calloc(2, sizeof *heap);
  int n = tine_range(0, 10, "n"), rows[2][3] = {{0}}, *row = rows[0], result = 0;
  int(*first)[3] = rows, length = 3, varying[2][length];
  char *text = heap[n & 1].name;
  switch (tine_range(0, 26, "choice")) {
  case 0: own.name[n] = 1; break;             // finding: out-of-bounds
  case 1: result = heap->codes[n - 1]; break; // finding: out-of-bounds
  case 2: fill(own.name, n); break;
  case 3: strcpy(own.name, "12345678"); break;                 // finding: out-of-bounds
  case 4: memset(heap->name, 1, (size_t)n); break;             // finding: out-of-bounds
  case 5: sprintf(own.inner.tag, "%d", 1000); break;           // finding: out-of-bounds
  case 6: text[n] = 1; break;                                  // finding: out-of-bounds
  case 7: result = rows[0][n & 3]; break;                      // finding: out-of-bounds
  case 8: result = row[n & 3]; break;                          // finding: out-of-bounds
  case 9: own.grid[n & 1][3] = 1; break;                       // finding: out-of-bounds
  case 10: own.either.small[n & 4] = 1; break;                 // finding: out-of-bounds
  case 11: shared.name[n] = 1; break;                          // finding: out-of-bounds
  case 12: shared.name[8] = 1; break;                          // finding: out-of-bounds
  case 13: strcpy(shared.name, "12345678"); break;             // finding: out-of-bounds
  case 14: memcpy(shared.name, "123456789", (size_t)n); break; // finding: out-of-bounds
  case 15: strcpy(shared.inner.tag, "1234"); break;            // finding: out-of-bounds
  case 16: strcpy(table[1].name, "12345678"); break;           // finding: out-of-bounds
  case 17: strcpy(words[0], "1234"); break;                    // finding: out-of-bounds
  case 18: strcpy(words[n & 1], "1234"); break;                // finding: out-of-bounds
  case 19: memcpy(own.name, heap, sizeof own); break;          // finding: out-of-bounds
  case 20: sscanf("123456789", "%s", &own.name); break;        // finding: out-of-bounds
  case 21: *(shared.name + n) = 1; break;                      // finding: out-of-bounds
  case 22: own.inner.tag[-1] = 1; break;                       // finding: out-of-bounds
  case 24: result = (*first)[n & 3]; break;                    // finding: out-of-bounds
  case 25: varying[0][n & 3] = 1; break;                       // finding: out-of-bounds
  case 23:
    memset(own.name, 'x', sizeof own.name);
    result = (int)strlen(own.name); // finding: out-of-bounds
  }
  free(heap);
  return result;
}
