// setlocale, with glibc's twelve categories and its names for a mixture of locales.
#include <errno.h>
#include <locale_impl.h>
#include <stdbool.h>
#include <string.h>

enum { CATEGORIES = 13 };

static const char category_names[CATEGORIES][sizeof "LC_IDENTIFICATION"] = {
    "LC_CTYPE",     "LC_NUMERIC",     "LC_TIME",          "LC_COLLATE", "LC_MONETARY",
    "LC_MESSAGES",  "LC_ALL",         "LC_PAPER",         "LC_NAME",    "LC_ADDRESS",
    "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION"};

// The locales that every glibc system has. The last two are one, which keeps its spelling.
enum locale { PLAIN, UTF8, UTF8_AS_STORED, UNKNOWN };
static const char locale_names[UNKNOWN][sizeof "C.UTF-8"] = {"C", "C.UTF-8", "C.utf8"};

static unsigned char chosen[CATEGORIES];

static bool is_named(const char *text, size_t length, const char *name) {
  return length == strlen(name) && memcmp(text, name, length) == 0;
}

static enum locale locale_named(const char *name, size_t length) {
  enum locale locale = PLAIN;
  if (!is_named(name, length, "POSIX"))
    while (locale != UNKNOWN && !is_named(name, length, locale_names[locale]))
      locale++;
  return locale;
}

static const char *name_from_environment(int category) {
  const char *const variables[] = {"LC_ALL", category_names[category], "LANG"};
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
    const char *name = getenv(variables[i]);
    if (name && *name)
      return name;
  }
  return "C";
}

// A mixture is named "LC_CTYPE=C;LC_NUMERIC=C.UTF-8;" and so on.
static enum locale find_locale(int category, const char *name) {
  if (*name == '\0')
    name = name_from_environment(category);
  if (!strchr(name, ';'))
    return locale_named(name, strlen(name));
  const char *part = strstr(name, category_names[category]);
  if (!part || *(part += strlen(category_names[category])) != '=')
    return UNKNOWN;
  return locale_named(part + 1, strcspn(part + 1, ";"));
}

static const struct __locale_map *map_of(enum locale locale) {
  return locale == PLAIN ? NULL : locale == UNKNOWN ? LOC_MAP_FAILED : &__c_dot_utf8;
}

const struct __locale_map *__get_locale(int category, const char *name) {
  return map_of(find_locale(category, name));
}

static bool choose(int wanted, const char *name) {
  unsigned char found[CATEGORIES];
  int first = wanted == LC_ALL ? 0 : wanted, end = wanted == LC_ALL ? CATEGORIES : wanted + 1;
  for (int category = first; category < end; category++)
    if ((found[category] = category == LC_ALL ? found[0] : find_locale(category, name)) == UNKNOWN)
      return false;
  for (int category = first; category < end; category++) {
    chosen[category] = found[category];
    if (category < LC_ALL)
      libc.global_locale.cat[category] = map_of(found[category]);
  }
  return true;
}

static const char *name_of_all(void) {
  static char mixture[CATEGORIES * (sizeof *category_names + sizeof *locale_names)];
  bool is_mixed = false;
  for (int category = 0; category < CATEGORIES; category++)
    is_mixed |= category != LC_ALL && chosen[category] != chosen[0];
  if (!is_mixed)
    return locale_names[chosen[0]];
  char *end = mixture;
  for (int category = 0; category < CATEGORIES; category++)
    if (category != LC_ALL)
      end = stpcpy(stpcpy(stpcpy(stpcpy(end, category ? ";" : ""), category_names[category]), "="),
                   locale_names[chosen[category]]);
  return mixture;
}

char *setlocale(int category, const char *name) {
  if ((unsigned)category >= CATEGORIES) {
    errno = EINVAL;
    return NULL;
  }
  if (name && !choose(category, name)) {
    errno = ENOENT;
    return NULL;
  }
  return (char *)(category == LC_ALL ? name_of_all() : locale_names[chosen[category]]);
}
