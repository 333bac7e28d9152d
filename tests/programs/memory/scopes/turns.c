// Scopes that clang does not mark still end.
// variants: -O0 | -m32
#include <stdio.h>
#include <tine.h>

struct large {
  long words[8];
};

static struct large make(int good, long **kept) {
  {
    struct large large = {{1}};
    *kept = large.words;
    if (good)
      return large;
  }
  **kept = 2; // finding: use-after-return
  return (struct large){{0}};
}

static int jump_into(int n) {
  int *pointer = &n;
  switch (n) {
  case 0:;
    int hidden = 3;
    pointer = &hidden;
    __attribute__((fallthrough));
  case 1: printf("%d\n", *pointer);
  }
  return *pointer; // finding: use-after-return
}

static int declared_first(int n) {
  int *pointer = &n;
  switch (n) {
    int cell;
  case 1: *(pointer = &cell) = 1;
  }
  return *pointer; // finding: use-after-return
}

int main(void) {
  int n = tine_range(0, 3, "n"), *old = NULL, total = 0;
  long *kept;
  switch (tine_range(0, 5, "choice")) {
  case 0: return (int)make(n, &kept).words[0];
  case 1: return jump_into(n);
  case 4: return declared_first(n);
  case 2:
    for (int turn = 0; turn < n; turn++) {
      int *now = (int[]){turn, 1};
      total += old ? *old : 0; // finding: use-after-return
      old = now;
    }
    break;
  default:
    for (int turn = 0; turn <= n; turn++) {
      int *literal = (int[]){turn, 1}, cell = turn, *room = __builtin_alloca(sizeof *room);
      if (turn == 1)
        continue;
      *room = literal[0] + literal[1] + *&cell + (old ? *old : 0);
      old = room;
    }
    total = *old;
  }
  return total;
}
