// Breadth-first search through a grid with symbolic walls.
#include <klee/klee.h>

enum { WIDTH = 5, HEIGHT = 4, CELLS = WIDTH * HEIGHT };

int main(void) {
  static const int dx[] = {1, 0, -1, 0}, dy[] = {0, 1, 0, -1};
  unsigned char wall[CELLS];
  int steps[CELLS] = {1}, queue[CELLS] = {0}, head = 0, tail = 1;
  klee_make_symbolic(wall, sizeof wall, "wall");
  while (head < tail) {
    int cell = queue[head++];
    for (int d = 0; d < 4; d++) {
      int x = cell % WIDTH + dx[d], y = cell / WIDTH + dy[d], next = y * WIDTH + x;
      if (x < 0 || x >= WIDTH || y < 0 || y >= HEIGHT || steps[next] || wall[next])
        continue;
      steps[next] = steps[cell] + 1;
      queue[tail++] = next;
    }
  }
  klee_assert(!steps[CELLS - 1] || steps[CELLS - 1] >= WIDTH + HEIGHT - 1);
  return 0;
}
