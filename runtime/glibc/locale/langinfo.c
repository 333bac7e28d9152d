// nl_langinfo, with glibc's answers where musl has others or none.
#include <langinfo.h>
#include <locale_impl.h>

enum { DATE_FORMAT = 0x2006c, FIRST_MONTH = 0x2006f, FIRST_SHORT_MONTH = 0x20087, MONTHS = 12 };

#pragma push_macro("weak_alias")
#undef weak_alias
#define weak_alias(old, new)
#define __nl_langinfo_l musl_langinfo_l
#define __nl_langinfo musl_langinfo
static char *musl_langinfo_l(nl_item item, locale_t locale);
__attribute__((unused)) static char *musl_langinfo(nl_item item);
#include <src/locale/langinfo.c> // NOLINT(bugprone-suspicious-include)
#undef __nl_langinfo_l
#undef __nl_langinfo
#pragma pop_macro("weak_alias")

char *__nl_langinfo_l(nl_item item, locale_t locale) {
  switch (item) {
  case CODESET: return locale->cat[LC_CTYPE] ? "UTF-8" : "ANSI_X3.4-1968";
  case CRNCYSTR: return "-";
  case YESSTR:
  case NOSTR: return "";
  case DATE_FORMAT: return "%a %b %e %H:%M:%S %Z %Y";
  case FIRST_MONTH ... FIRST_MONTH + MONTHS - 1: item += MON_1 - FIRST_MONTH; break;
  case FIRST_SHORT_MONTH ... FIRST_SHORT_MONTH + MONTHS - 1:
    item += ABMON_1 - FIRST_SHORT_MONTH;
    break;
  default: break;
  }
  return musl_langinfo_l(item, locale);
}
weak_alias(__nl_langinfo_l, nl_langinfo_l);

char *__nl_langinfo(nl_item item) { return __nl_langinfo_l(item, CURRENT_LOCALE); }
weak_alias(__nl_langinfo, nl_langinfo);
