// Programs read the rest of the line from `rest`, which in glibc is never null.
#include <string.h>

char *strtok_r(char *restrict text, const char *restrict separators, char **restrict rest) {
  text = text ? text : *rest;
  text += strspn(text, separators);
  *rest = text;
  if (*text == '\0')
    return NULL;
  *rest += strcspn(text, separators);
  if (**rest != '\0')
    *(*rest)++ = '\0';
  return text;
}
