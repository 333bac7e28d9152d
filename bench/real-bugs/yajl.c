// Parses a string as JSON, and frees the result.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_tree.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = calloc(size + 1, 1);
  if (!text)
    return 0;
  memcpy(text, data, size);
  yajl_tree_free(yajl_tree_parse(text, NULL, 0));
  free(text);
  return 0;
}
