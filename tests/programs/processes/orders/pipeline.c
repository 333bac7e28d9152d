// Five stages pass a stream on, which takes one schedule.
// paths: 1
#include "../family.h"

int main(void) {
  int input = -1;
  pid_t children[5];
  for (int stage = 0; stage < 5; stage++) {
    int ends[2];
    pipe(ends);
    if (!(children[stage] = fork())) {
      close(ends[0]);
      for (char c = 0; stage ? read(input, &c, 1) == 1 : c < 20;) {
        c++;
        write(ends[1], &c, 1);
      }
      _exit(0);
    }
    close(input);
    close(ends[1]);
    input = ends[0];
  }
  int sum = 0;
  for (char c; read(input, &c, 1) == 1;)
    sum += c;
  assert(sum == 210 + 4 * 20);
  for (int stage = 0; stage < 5; stage++)
    assert(!status_of(children[stage]));
}
