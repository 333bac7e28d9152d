// The classes of wide characters. In the C locale only ASCII has any, and nothing forks.
#include "libc/characters.h"
#include <ctype.h>
#include <locale_impl.h>
#include <wchar.h>
#include <wctype.h>

// musl's versions, which know Unicode, under other names.
#define iswalpha unicode_iswalpha
#define iswcntrl unicode_iswcntrl
#define iswprint unicode_iswprint
#define iswpunct unicode_iswpunct
#define iswspace unicode_iswspace
#define towlower unicode_towlower
#define towupper unicode_towupper
#define wcwidth unicode_wcwidth
static int iswalpha(wint_t c), iswcntrl(wint_t c), iswprint(wint_t c), iswpunct(wint_t c),
    iswspace(wint_t c);
static wint_t towlower(wint_t c), towupper(wint_t c);
static int wcwidth(wchar_t c);
// NOLINTBEGIN(bugprone-suspicious-include)
#define table letter_table
#include <src/ctype/iswalpha.c>
#undef table
#define table punctuation_table
#include <src/ctype/iswpunct.c>
#undef table
#include <src/ctype/iswcntrl.c>
#include <src/ctype/iswprint.c>
#include <src/ctype/iswspace.c>
#include <src/ctype/towctrans.c>
#include <src/ctype/wcwidth.c>
// NOLINTEND(bugprone-suspicious-include)
#undef iswalpha
#undef iswcntrl
#undef iswprint
#undef iswpunct
#undef iswspace
#undef towlower
#undef towupper
#undef wcwidth

#define CLASS(name) \
  int isw##name(wint_t c) { return CURRENT_UTF8 ? unicode_isw##name(c) : (is##name)((int)c); }
CLASS(alpha)
CLASS(cntrl)
CLASS(print)
CLASS(punct)
CLASS(space)

wint_t towlower(wint_t c) { return CURRENT_UTF8 ? unicode_towlower(c) : (wint_t)to_lower((int)c); }
wint_t towupper(wint_t c) { return CURRENT_UTF8 ? unicode_towupper(c) : (wint_t)to_upper((int)c); }

int wcwidth(wchar_t c) {
  return CURRENT_UTF8 ? unicode_wcwidth(c) : 2 * in_range(c, ' ', '~') - (c != 0);
}
