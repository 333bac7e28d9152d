// 40 branches in a row, whose effects are dead afterwards.
#include <tine.h>

static volatile int sink;

#define ONE(i)        \
  if (input[i] > 100) \
    sink = 3 * (i);   \
  else                \
    sink = input[i] / 7
#define FOUR(i) \
  ONE(i);       \
  ONE(i + 1);   \
  ONE(i + 2);   \
  ONE(i + 3)
#define TWENTY(i) \
  FOUR(i);        \
  FOUR(i + 4);    \
  FOUR(i + 8);    \
  FOUR(i + 12);   \
  FOUR(i + 16)

int main(void) {
  unsigned char input[40];
  TINE_SYMBOLIC(input);
  TWENTY(0);
  TWENTY(20);
  return 0;
}
