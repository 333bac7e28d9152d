// The map against a plain array, under random insertions, and emptied now and then.
#include "base/map.h"
#include "base/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { KEYS = 500 };

static void agrees_with_an_array(void **unused) {
  (void)unused;
  struct random random = {1};
  struct map map = {0};
  uint64_t expected[KEYS] = {0};
  size_t count = 0;
  for (uint64_t step = 1; step <= 50000; step++) {
    uint64_t key = 1 + random_below(&random, KEYS - 1);
    if (!random_below(&random, 1000)) {
      map_clear(&map);
      memset(expected, 0, sizeof expected);
      count = 0;
    }
    count += !expected[key];
    expected[key] = step;
    map_put(&map, key, step);
    key = 1 + random_below(&random, KEYS - 1);
    assert_int_equal(map_get(&map, key), expected[key]);
    assert_int_equal(map.count, count);
  }
  map_free(&map);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_an_array)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
