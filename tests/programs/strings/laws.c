// What holds of all strings is proved without a fork.
// paths: 1
#include <tine.h>

int main(void) {
  char *a = tine_string("a", 6), b[6];
  tine_string(b, sizeof b, "b");
  char *both = tine_string_concat(a, b);
  tine_assert(tine_string_length(both) == tine_string_length(a) + tine_string_length(b));
  tine_assert(tine_string_equal(both, a) == tine_string_equal(b, ""));
  tine_assert(tine_string_equal(tine_string_concat(tine_string_concat("<", a), b),
                                tine_string_concat("<", both)));
  tine_assert(tine_string_matches(a, "^(x*y*)*$") == !tine_string_matches(a, "[^xy]"));
  tine_assert(tine_string_matches(both, "(?i)\\bq") >= tine_string_matches(a, "^Q| q"));
  tine_assert(tine_string_matches(both, "^.{3,5}$") == (tine_string_length(both) - 3 <= 2));
  return 0;
}
