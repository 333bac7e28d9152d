// The process belongs to no login session, as under a service manager or in a container.
#include "engine.h"
#include <errno.h>
#include <unistd.h>

char *getlogin(void) {
  __tine_unpredictable("it asks who is logged in");
  errno = ENXIO;
  return NULL;
}
