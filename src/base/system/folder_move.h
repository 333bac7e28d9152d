// A folder that has moved, and what that does to paths.
#pragma once
#include <stdbool.h>

// Both are absolute, and end in no slash. A zeroed move changes nothing.
struct folder_move {
  const char *from, *to;
};

static inline struct folder_move folder_move_reversed(struct folder_move move) {
  return (struct folder_move){move.to, move.from};
}

// Whether the path is the folder or is below it, going by the text alone.
bool path_is_within(const char *path, const char *folder);

// Each returns a copy for the caller to free. The second changes every path among the words of a
// command line or of JSON, as in -I/old/include, but not in a macro, which is the program's data.
char *relocate_path(struct folder_move move, const char *path);
char *relocate_words(struct folder_move move, const char *text);
