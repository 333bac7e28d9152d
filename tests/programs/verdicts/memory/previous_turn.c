// A pointer to the previous turn's local is used.
int main(void) {
  int *old = 0, sum = 0;
  for (int turn = 0; turn < 2; turn++) {
    int cell = turn;
    if (old)
      sum += *old; // finding: use-after-return
    old = &cell;
  }
  return sum;
}
