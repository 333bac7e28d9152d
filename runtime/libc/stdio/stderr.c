// Standard error, which has no buffer.
#include "libc/stdio/standard_streams.h"

STANDARD_STREAM(stderr, 2, 0, .flags = F_PERM | F_NORD, .write = __stdio_write,
                .seek = __stdio_seek);
