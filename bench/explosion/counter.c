// 2^100 paths, and a bug at exactly 75 matches. With -DSAFE the check cannot fail.
#include <assert.h>
#include <tine.h>

int main(void) {
  unsigned char input[100];
  TINE_SYMBOLIC(input);
  int matches = 0;
#ifdef SAFE
  tine_assume(input[7] != 'B');
  enum { FATAL = 100 };
#else
  enum { FATAL = 75 };
#endif
  for (int i = 0; i < 100; i++)
    if (input[i] == 'B')
      matches++;
  assert(matches != FATAL);
  return 0;
}
