// Decodes backslash escapes in place. With -DFAULTY, a backslash at the end steps over the NUL.
#include <stddef.h>

// Returns the new length.
size_t unescape(char *text) {
  char *to = text;
  for (const char *from = text; *from; from++) {
#ifdef FAULTY
    int is_escape = from[0] == '\\';
#else
    int is_escape = from[0] == '\\' && from[1];
#endif
    if (is_escape) {
      from++;
      *to++ = *from == 'n' ? '\n' : *from;
    } else {
      *to++ = *from;
    }
  }
  *to = '\0';
  return (size_t)(to - text);
}
