// There are no files of time zones or messages: local time is UTC, unless TZ spells out a rule.
#include "unused.h"
#include <stddef.h>

const unsigned char *__map_file(UNUSED const char *path, UNUSED size_t *size) { return NULL; }
