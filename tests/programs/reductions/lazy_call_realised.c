// The callee has millions of paths, and can never return the first value that is tested for.
// options: --lazy count_spaces --stop-on-finding --disable merge,prune,summaries
// incomplete: lazy-call stop-on-finding
#include <assert.h>
#include <tine.h>

static int count_spaces(const char *text) {
  int count = 0;
  for (int i = 0; i < 24; i++)
    if (text[i] == ' ')
      count++;
  return count;
}

int main(void) {
  char text[24];
  TINE_SYMBOLIC(text);
  int key = tine_int("key"), spaces = count_spaces(text);
  assert(spaces != 25);
  if (spaces == 1 && key == 4321)
    assert(text[3] != ' '); // finding: assertion
  return 0;
}
