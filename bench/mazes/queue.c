// Breadth-first search, which returns the length of the shortest way out.
#include "maze.h"

int main(void) {
  int queue[CELLS], count = 0;
  queue[count++] = make_maze();
  seen[queue[0]] = 1;
  for (int next = 0; next < count; next++) {
    if (queue[next] == EXIT)
      return seen[EXIT];
    for (int direction = 0; direction < DIRECTIONS; direction++) {
      int cell = neighbour(queue[next], direction);
      if (is_open(cell) && !seen[cell]) {
        seen[cell] = seen[queue[next]] + 1;
        queue[count++] = cell;
      }
    }
  }
  return 0;
}
