// Fixing an object is no use of its padding, and does not set what was unset.
// variants: -O0 | -m32
// paths: 4
#include <stdio.h>
#include <tine.h>

int main(void) {
  struct {
    char tag;
    int count, never_set;
  } record;
  record.tag = (char)tine_range(0, 2, "tag");
  record.count = tine_range(0, 2, "count");
  tine_split_object(&record, sizeof record);
  tine_concretize_object(&record, sizeof record);
  tine_assert(!tine_is_symbolic((size_t)record.tag) && !tine_is_symbolic((size_t)record.count));
  printf("%d %d\n", record.tag, record.count);
  if (record.tag && record.count && record.never_set) // finding: uninitialised-read
    return 1;
  return 0;
}
