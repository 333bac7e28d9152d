// A fault in libc belongs to the user's call of it, even if that call is a jump. Natively the
// caller has no frame by then, so the sanitizer names another line.
// replay: no
#include <string.h>
#include <tine.h>

static size_t length(const char *text) {
  __attribute__((musttail)) return strlen(text); // finding: out-of-bounds
}

static size_t length_of_rest(const char *text) {
  __attribute__((musttail)) return strlen(text + 1); // finding: out-of-bounds
}

int main(void) {
  size_t (*const ways[])(const char *) = {length, length_of_rest};
  char text[2] = {'a', 'b'};
  return (int)ways[tine_range(0, 2, "way")](text);
}
