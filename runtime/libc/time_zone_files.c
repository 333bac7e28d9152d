// There are no files of time zones or messages: local time is UTC, unless TZ spells out a rule.
#include "engine.h"
#include "unused.h"
#include <string.h>

const unsigned char *__map_file(const char *path, UNUSED size_t *size) {
  if (strcmp(path, "/etc/localtime") != 0)
    __tine_unpredictable("it looks for a time zone that a real system may have");
  return NULL;
}
