// Standard input.
#include "libc/stdio/standard_streams.h"

STANDARD_STREAM(stdin, 0, STREAM_BUFFER_SIZE, .flags = F_PERM | F_NOWR, .read = __stdio_read,
                .seek = __stdio_seek);
