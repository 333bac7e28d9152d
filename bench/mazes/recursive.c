// Depth-first search, by recursion.
#include "maze.h"

static int search(int cell) {
  if (!is_open(cell) || seen[cell])
    return 0;
  seen[cell] = 1;
  for (int direction = 0; direction < DIRECTIONS && cell != EXIT; direction++)
    if (search(neighbour(cell, direction)))
      return 1;
  return cell == EXIT;
}

int main(void) { return search(make_maze()); }
