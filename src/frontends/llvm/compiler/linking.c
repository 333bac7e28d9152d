// Picks the linker's options out of a compiler's command line.
#include "frontends/llvm/compiler/linking.h"

#include "base/system/file.h"
#include "base/text.h"
#include "frontends/llvm/compiler/flags.h"

#include <string.h>

// The line with -Wl, and -Xlinker taken off. The compiler's own flags stay, and match nothing.
static struct words unwrap(const struct compiler_request *request) {
  struct words line = {0};
  VECTOR_EACH (word, request->kept) {
    if (text_starts_with(*word, "-Wl,")) {
      char *copy = xstrdup(*word + strlen("-Wl,"));
      for (char *rest = copy; rest;)
        words_add(&line, strsep(&rest, ","));
      free(copy);
    } else if (strcmp(*word, "-Xlinker") != 0) {
      words_add(&line, *word);
    }
  }
  return line;
}

// Adds each value of the option, which is the next word or else follows `joined`.
static void find_values(const struct words *line, const char *option, const char *joined,
                        struct words *values) {
  for (size_t i = 0; i < line->list.count; i++) {
    const char *word = line->list.at[i];
    if (strcmp(word, option) == 0 && i + 1 < line->list.count)
      words_add(values, line->list.at[++i]);
    else if (text_starts_with(word, joined))
      words_add(values, word + strlen(joined));
  }
}

void linking_find_wrapped(const struct compiler_request *request, struct words *symbols) {
  struct words line = unwrap(request);
  find_values(&line, "--wrap", "--wrap=", symbols);
  find_values(&line, "-wrap", "-wrap=", symbols);
  words_free(&line);
}

void linking_find_archives(const struct compiler_request *request, struct words *paths) {
  struct words line = unwrap(request), folders = {0}, libraries = {0};
  VECTOR_EACH (word, line.list)
    if (FLAG_IS(*word, "[!-]*.a"))
      words_add(paths, *word);
  find_values(&line, "-L", "-L", &folders);
  find_values(&line, "-l", "-l", &libraries);
  VECTOR_EACH (library, libraries.list)
    VECTOR_EACH (folder, folders.list) {
      char *path = **library == ':' ? file_join(*folder, *library + 1)
                                    : xformat("%s/lib%s.a", *folder, *library);
      if (file_exists(path))
        words_add(paths, path);
      free(path);
    }
  words_free(&line);
  words_free(&folders);
  words_free(&libraries);
}
