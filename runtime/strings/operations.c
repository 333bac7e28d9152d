// Length, equality and concatenation. The bytes after a string's NUL may be anything.
#include "strings/host.h"
#include <tine.h>

static size_t length_of(const char *text, struct extent extent) {
  size_t length = extent.most;
  for (size_t i = extent.most; i-- > extent.least;)
    length = text[i] ? length : i;
  return length;
}

STRINGS_API size_t tine_string_length(const char *text) {
  return length_of(text, tine_host_extent(text));
}

STRINGS_API int tine_string_equal(const char *left, const char *right) {
  struct extent left_extent = tine_host_extent(left), right_extent = tine_host_extent(right);
  size_t last = left_extent.most < right_extent.most ? left_extent.most : right_extent.most;
  bool equal = true;
  for (size_t i = last + 1; i-- != 0;) {
    unsigned char a = byte_at(left, left_extent, i), b = byte_at(right, right_extent, i);
    equal = (a == b) & ((a == 0) | equal);
  }
  return equal;
}

// Moves `count` bytes up by `distance`, which is at most `farthest`, and fills in with zeros. There
// is one pass for each bit of the distance, so the formula grows as n log n.
static void shift_up(char *bytes, size_t count, size_t distance, size_t farthest) {
  for (size_t step = 1; step <= farthest; step *= 2) {
    bool moves = distance & step;
    size_t reach = 2 * step - 1 < farthest ? 2 * step - 1 : farthest;
    for (size_t i = count + reach; i-- != 0;) {
      char staying = bytes[i], arriving = i >= step ? bytes[i - step] : '\0';
      bytes[i] = moves ? arriving : staying;
    }
  }
}

STRINGS_API char *tine_string_concat(const char *left, const char *right) {
  struct extent head = tine_host_extent(left), tail = tine_host_extent(right);
  char *result = tine_host_allocate(head.most + tail.most + 1);
  for (size_t i = 0; i < tail.most; i++)
    result[head.least + i] = right[i];
  struct extent unsure = {0, head.most - head.least};
  shift_up(result + head.least, tail.most, length_of(left + head.least, unsure), unsure.most);
  bool in_head = true;
  for (size_t i = 0; i < head.most; i++) {
    char own = left[i], shifted = result[i];
    in_head &= own != '\0';
    result[i] = in_head ? own : shifted;
  }
  return result;
}
