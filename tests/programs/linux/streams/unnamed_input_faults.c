// Both ends of the range of lengths are tried.
#include <assert.h>
#include <unistd.h>

int main(void) {
  char bytes[100];
  long count = read(STDIN_FILENO, bytes, sizeof bytes);
  assert(count != 0);                      // finding: assertion
  assert(count != 64 || bytes[63] != '!'); // finding: assertion
  assert(count <= 64);
  return 0;
}
