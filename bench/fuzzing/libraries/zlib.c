// Inflates a zlib or gzip stream, in small pieces, so that the window is used too.
// package: zlib
// build: -I. @(adler32|crc32|inffast|inflate|inftrees|zutil).c
#include <stdint.h>
#include <zlib.h>

enum { PIECE = 512, MOST_OUTPUT = 1 << 20, ZLIB_OR_GZIP = MAX_WBITS + 32 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  z_stream stream = {.next_in = (uint8_t *)data, .avail_in = (uInt)size};
  if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK)
    return 0;
  unsigned char name[16], comment[16], extra[16], output[PIECE];
  gz_header header = {.name = name,
                      .name_max = sizeof name,
                      .comment = comment,
                      .comm_max = sizeof comment,
                      .extra = extra,
                      .extra_max = sizeof extra};
  inflateGetHeader(&stream, &header);
  do {
    stream.next_out = output;
    stream.avail_out = sizeof output;
  } while (inflate(&stream, Z_NO_FLUSH) == Z_OK && stream.total_out < MOST_OUTPUT);
  inflateEnd(&stream);
  return 0;
}
