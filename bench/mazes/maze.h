// A maze whose walls and starting cell are symbolic. The exit is the last cell.
#include <klee/klee.h>

#ifndef ROWS
#define ROWS 4
#endif
#ifndef COLUMNS
#define COLUMNS 4
#endif

enum { CELLS = ROWS * COLUMNS, EXIT = CELLS - 1, NO_CELL = -1, DIRECTIONS = 4 };

static unsigned char wall[CELLS], seen[CELLS];

static int make_maze(void) {
  klee_make_symbolic(wall, sizeof wall, "wall");
  return klee_range(0, CELLS, "start");
}

// Clockwise from the top.
static int neighbour(int cell, int direction) {
  switch (direction) {
  case 0: return cell >= COLUMNS ? cell - COLUMNS : NO_CELL;
  case 1: return cell % COLUMNS != COLUMNS - 1 ? cell + 1 : NO_CELL;
  case 2: return cell < CELLS - COLUMNS ? cell + COLUMNS : NO_CELL;
  default: return cell % COLUMNS ? cell - 1 : NO_CELL;
  }
}

static int is_open(int cell) { return cell != NO_CELL && !wall[cell]; }
