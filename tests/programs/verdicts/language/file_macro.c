// Replay must print the same __FILE__ as the run.
#include <stdio.h>
int main(void) {
  printf("%s:%d: hello\n", __FILE__, __LINE__);
  return 0;
}
