// Standard output.
#include "libc/stdio/gaps.h"

STANDARD_STREAM(stdout, 1, STREAM_BUFFER_SIZE, .flags = F_PERM | F_NORD,
                .write = __write_around_gaps, .seek = __seek_without_gaps);
