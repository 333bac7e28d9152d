// Each source of random bytes is an input, and a native run gets the test's bytes, or the usual
// ones. variants: -O0 | -m32
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <tine.h>
#include <unistd.h>

static unsigned shown(unsigned number) {
  fwrite(&number, sizeof number, 1, stdout);
  return number;
}

static unsigned from_stream(void) {
  unsigned number = 0;
  FILE *stream = fopen("/dev/urandom", "r");
  fread(&number, sizeof number, 1, stream);
  fclose(stream);
  return number;
}

static unsigned draw(int source) {
  unsigned number = 0;
  switch (source) {
  case 0: getrandom(&number, sizeof number, 0); break;
  case 1: getentropy(&number, sizeof number); break;
  case 2: return arc4random_uniform(1000);
  case 3: arc4random_buf(&number, sizeof number); break;
  case 4: return from_stream();
  case 5: read(open("/dev/random", O_RDONLY), &number, sizeof number); break;
  case 6: syscall(SYS_getrandom, &number, sizeof number, 0); break;
  default: return ((unsigned char *)getauxval(AT_RANDOM))[15];
  }
  return number;
}

int main(void) {
  shown(arc4random());
  shown(from_stream());
  int source = tine_range(0, 8, "source");
  unsigned number = shown(draw(source));
  assert(source != 0 || number != 10); // finding: assertion
  assert(source != 1 || number != 11); // finding: assertion
  assert(source != 2 || number != 12); // finding: assertion
  assert(source != 3 || number != 13); // finding: assertion
  assert(source != 4 || number != 14); // finding: assertion
  assert(source != 5 || number != 15); // finding: assertion
  assert(source != 6 || number != 16); // finding: assertion
  assert(source != 7 || number != 17); // finding: assertion
  shown(arc4random());
  return 0;
}
