// Locals in the blocks of a threaded interpreter. Those of a block that it has left are dead.
static int twice(const int *number) {
  return 2 * *number; // finding: use-after-return
}

static int through(const int *number) { return *number; }

int main(void) {
  static const void *const steps[] = {&&add, &&keep, &&add, &&stop};
  const void *const *next = steps;
  const int *kept = 0;
  int sum = 0;
  goto **next++;
add: {
  int own = sum + 1;
  sum += through(&own);
  goto **next++;
}
keep: {
  int own = sum;
  kept = &own;
}
  goto **next++;
stop:
  return twice(kept);
}
