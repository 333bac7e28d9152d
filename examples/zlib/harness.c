// Inflates any 16 bytes, as a zlib stream, a gzip stream or raw deflate data.
#include <stdio.h>
#include <tine.h>
#include <zlib.h>

enum { INPUT_SIZE = 16, OUTPUT_SIZE = 64 };
// The values of windowBits that ask for no header, and for either header.
enum { RAW = -MAX_WBITS, ZLIB_OR_GZIP = MAX_WBITS + 32 };

int main(void) {
  unsigned char input[INPUT_SIZE];
  TINE_SYMBOLIC(input);
  unsigned char output[OUTPUT_SIZE];
  z_stream stream = {
      .next_in = input, .avail_in = sizeof input, .next_out = output, .avail_out = sizeof output};

  int status;
  if (tine_range(0, 2, "raw"))
    status = inflateInit2(&stream, RAW);
  else
    status = inflateInit2(&stream, ZLIB_OR_GZIP);
  if (status != Z_OK)
    return 2;

  status = inflate(&stream, Z_FINISH);
  tine_assert(stream.next_in + stream.avail_in == input + sizeof input);
  tine_assert(stream.next_out + stream.avail_out == output + sizeof output);
  puts(stream.msg ? stream.msg : zError(status));
  inflateEnd(&stream);
  return status == Z_STREAM_END ? 0 : 1;
}
