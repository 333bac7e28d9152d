// Keeps one hand on the wall, until it leaves a cell in a direction that it has taken before.
#include "maze.h"

int main(void) {
  int cell = make_maze(), direction = 0;
  while (cell != EXIT && !(seen[cell] & 1 << direction)) {
    seen[cell] |= 1 << direction;
    int ahead = neighbour(cell, direction);
    if (is_open(ahead)) {
      cell = ahead;
      direction = (direction + DIRECTIONS - 1) % DIRECTIONS;
    } else {
      direction = (direction + 1) % DIRECTIONS;
    }
  }
  return cell == EXIT;
}
