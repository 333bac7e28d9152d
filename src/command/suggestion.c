// Suggestions by edit distance, where swapping two neighbours is one edit.
#include "command/suggestion.h"

#include "base/text.h"

#include <string.h>

enum { LONGEST_NAME = 40, LEAST_PREFIX = 3 };

static size_t edit_distance(const char *a, const char *b) {
  size_t a_length = strnlen(a, LONGEST_NAME), b_length = strnlen(b, LONGEST_NAME);
  size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
  for (size_t i = 0; i <= a_length; i++)
    for (size_t j = 0; j <= b_length; j++) {
      cost[i][j] = i + j;
      if (i && j)
        cost[i][j] = min_u64(min_u64(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = min_u64(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  return cost[a_length][b_length];
}

void suggestion_consider(struct suggestion *suggestion, const char *name) {
  const char *typed = suggestion->typed + strspn(suggestion->typed, "-");
  const char *bare = name + strspn(name, "-");
  size_t distance = edit_distance(typed, bare), length = strlen(typed);
  bool overlaps = min_u64(length, strlen(bare)) >= LEAST_PREFIX &&
                  (strstr(bare, typed) || text_starts_with(typed, bare));
  if ((overlaps || distance <= (length + 1) / 3) &&
      (!suggestion->best || distance < suggestion->distance)) {
    suggestion->best = name;
    suggestion->distance = distance;
  }
}
