// A locale_t, with the tables that glibc's macros such as isalpha_l read from it. Locales differ
// only in their characters, so there are two, which are never freed.
#include "unused.h"
#include <errno.h>
#include <locale_impl.h>
#include <stdbool.h>
#include <stdint.h>

const unsigned short **__ctype_b_loc(void);
const int32_t *const *__ctype_tolower_loc(void);
const int32_t *const *__ctype_toupper_loc(void);

enum { GLIBC_CATEGORIES = 13 };

static locale_t locale_with(const struct __locale_map *characters) {
  static struct locale {
    struct __locale_struct musl;
    const void *unused[GLIBC_CATEGORIES - LC_ALL];
    const unsigned short *classes;
    const int32_t *lower, *upper;
  } locales[2];
  struct locale *locale = &locales[characters != NULL];
  locale->musl.cat[LC_CTYPE] = characters;
  locale->classes = *__ctype_b_loc();
  locale->lower = *__ctype_tolower_loc();
  locale->upper = *__ctype_toupper_loc();
  return &locale->musl;
}

locale_t newlocale(int categories, const char *name, locale_t base) {
  const struct __locale_map *characters = base ? base->cat[LC_CTYPE] : NULL;
  for (int category = 0; category < LC_ALL; category++) {
    bool wanted = categories >> category & 1;
    const struct __locale_map *found = wanted && name ? __get_locale(category, name) : NULL;
    if (!name || found == LOC_MAP_FAILED) {
      errno = name ? ENOENT : EINVAL;
      return NULL;
    }
    characters = wanted && category == LC_CTYPE ? found : characters;
  }
  return locale_with(characters);
}
weak_alias(newlocale, __newlocale);

locale_t duplocale(locale_t locale) {
  return locale_with((locale == LC_GLOBAL_LOCALE ? &libc.global_locale : locale)->cat[LC_CTYPE]);
}
weak_alias(duplocale, __duplocale);

void freelocale(UNUSED locale_t locale) {}
weak_alias(freelocale, __freelocale);
