// glibc reads a file, or takes the address of the host's name.
#include "engine.h"
#include <unistd.h>

long gethostid(void) {
  __tine_unpredictable("it asks for the host's number");
  return 0;
}
