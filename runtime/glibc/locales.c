// The locales that every glibc system has: C, which is the default, and C.UTF-8.
#include <locale_impl.h>
#include <string.h>

volatile int __locale_lock[1];

static const char *name_from_environment(int category) {
  static const char variables[][sizeof "LC_MONETARY"] = {
      "LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES"};
  const char *const candidates[] = {"LC_ALL", variables[category], "LANG"};
  for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++) {
    const char *name = getenv(candidates[i]);
    if (name && *name)
      return name;
  }
  return "C";
}

const struct __locale_map *__get_locale(int category, const char *name) {
  if (*name == '\0')
    name = name_from_environment(category);
  if (strcmp(name, "C") == 0 || strcmp(name, "POSIX") == 0)
    return NULL;
  if (strcmp(name, "C.UTF-8") == 0 || strcmp(name, "C.utf8") == 0)
    return &__c_dot_utf8;
  return LOC_MAP_FAILED;
}
