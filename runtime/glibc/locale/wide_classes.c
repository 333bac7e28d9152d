// The classes of wide characters. In the C locale only ASCII has any, and nothing forks.
#include "engine.h"
#include "libc/characters.h"
#include "unused.h"
#include <ctype.h>
#include <locale_impl.h>
#include <stdbool.h>
#include <wchar.h>
#include <wctype.h>

// musl's versions know Unicode.
int __musl_iswalpha(wint_t c), __musl_iswpunct(wint_t c), __musl_iswspace(wint_t c);
wint_t __musl_towlower(wint_t c), __musl_towupper(wint_t c);
int __musl_wcwidth(wchar_t c);

enum { ASCII_END = 0x80, CONTROLS_END = 0xa0, NO_BREAK_SPACE = 0xa0, LAST_CHARACTER = 0x10ffff };

// Whether a character's classes are Unicode's. Beyond the letters of Latin-1, the two libraries
// follow different versions of it and draw some lines differently.
static bool is_unicode(wint_t c) {
  if (!CURRENT_UTF8 || !in_range((int)c, ASCII_END, LAST_CHARACTER))
    return false;
  if (!in_range((int)c, 0xc0, 0xfe))
    __tine_unpredictable("it classifies a character whose place in Unicode's tables may vary");
  return true;
}

static bool is_control(wint_t c) { return (c < CONTROLS_END) | in_range((int)c, 0x2028, 0x2029); }

static bool is_printable(wint_t c) {
  return !is_control(c) & !in_range((int)c, 0xd800, 0xdfff) & ((c & 0xfffe) != 0xfffe);
}

static bool is_wide_space(wint_t c) { return c >= CONTROLS_END && __musl_iswspace(c); }
static bool is_visible(wint_t c) { return is_printable(c) && !is_wide_space(c); }

static bool is_small_letter(wint_t c) {
  return __musl_towupper(c) != c || c == L'ª' || c == L'º' || c == L'ß';
}

// As in glibc, the answer for ASCII is the class's bit, and for any other character is 1.
#define CLASS(name, in_unicode)                                                          \
  int(isw##name)(wint_t c) { return is_unicode(c) ? (in_unicode) : (is##name)((int)c); } \
  int isw##name##_l(wint_t c, locale_t locale) { return IN_LOCALE((isw##name)(c)); }

#define IN_LOCALE(call)                \
  ({                                   \
    locale_t current = CURRENT_LOCALE; \
    CURRENT_LOCALE = locale;           \
    __auto_type result = call;         \
    CURRENT_LOCALE = current;          \
    result;                            \
  })

CLASS(alnum, !!__musl_iswalpha(c))
CLASS(alpha, !!__musl_iswalpha(c))
CLASS(blank, is_wide_space(c) && !is_control(c))
CLASS(cntrl, is_control(c))
CLASS(graph, is_visible(c))
CLASS(lower, is_small_letter(c))
CLASS(print, is_printable(c))
CLASS(punct, c == NO_BREAK_SPACE || __musl_iswpunct(c))
CLASS(space, is_wide_space(c))
CLASS(upper, __musl_towlower(c) != c)
CLASS(xdigit, 0)

int(iswdigit)(wint_t c) { return is_digit((int)c); }
int iswdigit_l(wint_t c, UNUSED locale_t locale) { return is_digit((int)c); }

wint_t towlower(wint_t c) { return is_unicode(c) ? __musl_towlower(c) : (wint_t)to_lower((int)c); }

wint_t towupper(wint_t c) {
  return is_unicode(c) && c != L'ß' ? __musl_towupper(c) : (wint_t)to_upper((int)c);
}

wint_t towlower_l(wint_t c, locale_t locale) { return IN_LOCALE(towlower(c)); }
wint_t towupper_l(wint_t c, locale_t locale) { return IN_LOCALE(towupper(c)); }

int wcwidth(wchar_t c) {
  if (is_unicode(c))
    return is_printable(c) ? __musl_wcwidth(c) : -1;
  return 2 * in_range(c, ' ', '~') - (c != 0);
}
