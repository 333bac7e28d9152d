// Parses JSON and prints it again, with flags from the input's first two bytes.
// VALGRIND keeps its hash from reading past a key, as a build with AddressSanitizer does.
// package: jansson
// prepare: cmake -B b -DJANSSON_BUILD_DOCS=OFF
// build: -Ib/include -Ib/private_include -Isrc -DHAVE_CONFIG_H -DVALGRIND src/*.c
#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 2)
    return 0;
  json_object_seed(1);
  json_error_t error;
  json_t *value = json_loadb((const char *)data + 2, size - 2, data[0], &error);
  if (value)
    free(json_dumps(value, (size_t)data[1] << 4 | (data[0] >> 6)));
  json_decref(value);
  return 0;
}
