// --max-fail lets any one call fail, but no more than that.
// options: -- --sym-stdin 2 --max-fail 1
// paths: 4
#include "../observe.h"

int main(void) {
  char byte;
  int failures = read(0, &byte, 1) < 0;
  failures += read(0, &byte, 1) < 0;
  failures += close(0) < 0;
  assert(failures == 0 || (failures == 1 && errno == EIO));
  return 0;
}
