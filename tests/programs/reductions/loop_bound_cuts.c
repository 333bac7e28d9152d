// options: --loop-bound 3 --exact
// paths: 5
// verdict: unknown
// incomplete: loop-bound
#include <assert.h>
#include <tine.h>

int main(void) {
  int n = tine_int("n"), turns = 0;
  for (int i = 0; i < n; i++)
    turns++;
  assert(turns <= 3);
  return turns;
}
