#include "store/retired_options.h"

#include "base/text.h"

#include <string.h>

// How many words the option takes up, or 0 if it is none of them.
static size_t retired_words(const char *word) {
  static const char *const with_values[] = {"--native-tries", "--max-native-time"};
  for (size_t i = 0; i < COUNT_OF(with_values); i++)
    if (text_starts_with(word, with_values[i]) && strcspn(word, "=") == strlen(with_values[i]))
      return strchr(word, '=') ? 1 : 2;
  return strcmp(word, "--no-sandbox") == 0;
}

void retired_options_drop(string_vector *words) {
  size_t kept = 0;
  bool has_ended = false;
  for (size_t i = 0; i < words->count;) {
    has_ended |= strcmp(words->at[i], "--") == 0;
    size_t dropped = has_ended ? 0 : retired_words(words->at[i]);
    if (!dropped)
      words->at[kept++] = words->at[i++];
    i += dropped;
  }
  words->count = kept;
}
