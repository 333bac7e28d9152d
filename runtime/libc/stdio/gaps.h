// Standard output's buffer may hold bytes that are there only on a condition, such as the leading
// places of a symbolic number. Its position then stays concrete, and printing does not fork.
//
// Gaps only make the buffer look fuller. They are closed, by forking, before that could matter, so
// it is flushed exactly when it would be without them.
#pragma once
#include "libc/stdio/standard_streams.h"
#include <stdbool.h>

// For each byte of the buffer, whether it is a gap.
extern unsigned char __gaps[STREAM_BUFFER_SIZE];

// Standard output's functions.
size_t __write_around_gaps(FILE *stream, const unsigned char *bytes, size_t length);
off_t __seek_without_gaps(FILE *stream, off_t offset, int origin);

// Whether the stream is standard output, and has room for `count` more bytes.
bool __has_room_for_gaps(FILE *stream, size_t count);
void __append_optional(FILE *stream, char byte, bool present);

// These take any stream. The second returns false if there was nothing to close.
size_t __count_gaps(const FILE *stream);
bool __close_gaps(FILE *stream);
