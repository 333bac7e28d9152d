// catopen finds no catalog, since there are no files of messages.
#include "engine.h"
#include "unused.h"

const unsigned char *__map_file(UNUSED const char *path, UNUSED size_t *size) {
  __tine_unpredictable("it looks for a message catalog that a real system may have");
  return NULL;
}
