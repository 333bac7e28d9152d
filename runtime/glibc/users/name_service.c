// Users and groups come from /etc/passwd and /etc/group alone. This stands for musl's question to a
// caching daemon, and always finds nothing.
#include "unused.h"
#include <stdio.h>

#include <src/passwd/nscd.h>
#include <stdio_impl.h>
#include <string.h>

static int close_nothing(UNUSED FILE *stream) { return 0; }

FILE *__nscd_query(UNUSED int32_t request, UNUSED const char *key, int32_t *answer, size_t size,
                   int *swapped) {
  static FILE empty = {.flags = F_PERM | F_EOF, .fd = -1, .lock = -1, .close = close_nothing};
  memset(answer, 0, size);
  *swapped = 0;
  return &empty;
}
