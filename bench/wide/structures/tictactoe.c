// No legal game of noughts and crosses has two winners.
#include <klee/klee.h>

enum { MOVES = 9 };

static int wins(const char *board, char player) {
  static const char lines[8][3] = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6},
                                   {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};
  int found = 0;
  for (int i = 0; i < 8; i++) {
    int owned = 0;
    for (int k = 0; k < 3; k++)
      owned += board[(int)lines[i][k]] == player;
    found |= owned == 3;
  }
  return found;
}

int main(void) {
  unsigned char moves[MOVES];
  char board[9] = {0};
  klee_make_symbolic(moves, sizeof moves, "moves");
  for (int turn = 0; turn < MOVES; turn++) {
    if (moves[turn] >= 9 || board[moves[turn]])
      return 1;
    board[moves[turn]] = "XO"[turn % 2];
    if (wins(board, "XO"[turn % 2])) {
      klee_assert(turn >= 4);
      break;
    }
  }
  klee_assert(wins(board, 'X') + wins(board, 'O') < 2);
  return 0;
}
