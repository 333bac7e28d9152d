// The check that sprintf and its kin do not read what they write.
#include "engine.h"
#include "libc/stdio/printf/printer.h"
#include <stdlib.h>

void __note_source(struct sources *sources, const void *start, size_t length) {
  size_t count = sources->count++;
  if (count == 0) {
    sources->at = sources->first;
  } else if (count >= sizeof sources->first / sizeof *sources->first && !(count & (count - 1))) {
    struct source *larger = __libc_malloc(2 * count * sizeof *larger);
    __tine_copy(larger, sources->at, count * sizeof *larger);
    if (sources->at != sources->first)
      __libc_free(sources->at);
    sources->at = larger;
  }
  sources->at[count] = (struct source){start, length};
}

void __check_sources(struct sources *sources, const void *written, size_t length) {
  for (size_t i = 0; i != sources->count; i++)
    __tine_check_apart(written, length, sources->at[i].start, sources->at[i].length);
  if (sources->count && sources->at != sources->first)
    __libc_free(sources->at);
}
