// Copying nothing is one path, wherever it is copied to.
// paths: 1
#include <string.h>
#include <tine.h>

int main(void) {
  char to[4] = "", from[4] = "";
  size_t length = 0;
  char *start = to;
  memcpy(start + tine_int("offset"), from, length);
  return to[0];
}
