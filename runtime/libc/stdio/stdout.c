// Standard output.
#include "libc/stdio/standard_streams.h"

STANDARD_STREAM(stdout, 1, STREAM_BUFFER_SIZE, .flags = F_PERM | F_NORD, .write = __stdio_write);
