// Strings, wide strings, characters and their conversions.
#include "cases.h"
#include <ctype.h>
#include <langinfo.h>
#include <strings.h>
#include <uchar.h>
#include <unistd.h>
#include <wctype.h>

static char *word(void) { return show(some(6, "a|b|A|B|ab|,| |\xe9|z")); }

// For the results of which more than the sign depends on the processor and on the addresses.
static void show_sign(int order) { show_number((order > 0) - (order < 0)); }

static void compare_case(void) {
  char *a = word(), *b = word();
  size_t limit = show_number(below(6));
  CALL(strcmp, a, b), CALL(strncmp, a, b, limit), CALL(strcoll, a, b);
  CALL(strcasecmp, a, b), CALL(strncasecmp, a, b, limit);
  if (sizeof(long) == 4)
    show_sign(memcmp(a, b, limit));
  else
    CALL(memcmp, a, b, limit);
  show_sign(wcscmp(widen(a), widen(b)));
  show_sign(wcsncmp(widen(a), widen(b), limit));
  show_sign(wmemcmp(widen(a), widen(b), limit));
  show_sign(wcscoll(widen(a), widen(b)));
  CALL(wcscasecmp, widen(a), widen(b)), CALL(wcsncasecmp, widen(a), widen(b), limit);
  wchar_t left[] = {(wchar_t)any_integer(), 0}, right[] = {(wchar_t)any_integer(), 0};
  show_sign(wcscmp(left, right));
  show_sign(wcsncmp(left, right, 2));
  show_sign(wmemcmp(left, right, 1));
}

static void version_case(void) {
  const char *pieces = "0|0|00|1|9|10|a|.|-";
  char *a = some(3, pieces), *b = strcpy(new_text(), a);
  show(strcat(a, some(3, pieces))), show(strcat(b, some(3, pieces)));
  CALL(strverscmp, a, b);
}

static void search_case(void) {
  char *a = word(), *b = show(some(2, "a|b|A|,"));
  int c = ONE_OF(int, 'a', 'b', 0, 0xe9, -23, 'a' + 256);
  size_t limit = below(8);
  PLACE(a, strchr, a, c);
  PLACE(a, strrchr, a, c);
  PLACE(a, strchrnul, a, c);
  PLACE(a, memchr, a, c, limit);
  PLACE(a, memrchr, a, c, limit);
  PLACE(a, strstr, a, b);
  PLACE(a, strcasestr, a, b);
  PLACE(a, strpbrk, a, b);
  PLACE(a, memmem, a, limit, b, strlen(b));
  CALL(strspn, a, b), CALL(strcspn, a, b), CALL(strnlen, a, limit);
  wchar_t *wide = widen(a), *set = widen(b);
  PLACE(wide, wcschr, wide, c);
  PLACE(wide, wcsrchr, wide, c);
  PLACE(wide, wmemchr, wide, c, limit);
  PLACE(wide, wcsstr, wide, set);
  PLACE(wide, wcspbrk, wide, set);
  CALL(wcsspn, wide, set), CALL(wcscspn, wide, set), CALL(wcsnlen, wide, limit);
}

static void copy_case(void) {
  char *from = word(), to[32] = "xy\0#############";
  wchar_t *wide_from = widen(from), wide[32] = L"xy\0#############";
  size_t limit = show_number(below(10));
  switch (show_number(below(9))) {
  case 0:
    PLACE(to, stpcpy, to, from);
    PLACE(wide, wcpcpy, wide, wide_from);
    break;
  case 1:
    PLACE(to, stpncpy, to, from, limit);
    PLACE(wide, wcpncpy, wide, wide_from, limit);
    break;
  case 2:
    PLACE(to, strncpy, to, from, limit);
    PLACE(wide, wcsncpy, wide, wide_from, limit);
    break;
  case 3:
    PLACE(to, strncat, to, from, limit);
    PLACE(wide, wcsncat, wide, wide_from, limit);
    break;
  case 4:
    PLACE(to, strcat, to, from);
    PLACE(wide, wcscat, wide, wide_from);
    break;
  case 5:
    PLACE(to, mempcpy, to, from, limit);
    PLACE(wide, wmempcpy, wide, wide_from, limit);
    break;
  case 6: PLACE(to, memccpy, to, from, 'b', limit); break;
  case 7: CALL(strxfrm, to, from, limit), CALL(wcsxfrm, wide, wide_from, limit); break;
  default: swab(from, to, (ssize_t)limit - 1);
  }
  show_bytes(to, 16), show_wide(wide, 16);
}

static void tokens_case(void) {
  char *text = word(), *set = show(some(2, ",| |a")), *copy = strcpy(new_text(), text), *rest;
  wchar_t *wide = widen(text), *wide_rest;
  char *next = strcpy(new_text(), text);
  for (int i = 0; i < 3; i++) {
    PLACE(copy, strtok_r, i ? NULL : copy, set, &rest);
    show(rest), show(strsep(&next, set));
    PLACE(wide, wcstok, i ? NULL : wide, widen(set), &wide_rest);
    show_number(wide_rest ? wide_rest - wide : -1), show_errno();
  }
}

static void classes_case(void) {
  use_any_locale();
  int c = (int)show_number(between(-128, 255));
  int (*const tests[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit, isgraph,
                               islower, isprint, ispunct, isspace, isupper, isxdigit,
                               tolower, toupper, isascii, toascii};
  for (size_t i = 0; i < COUNT_OF(tests); i++)
    show_number(tests[i](c));
  CALL(btowc, c), CALL(wctob, c);
}

static void wide_classes_case(void) {
  use_any_locale();
  wint_t c = show_number(below(4) ? below(256) : ONE_OF(int, -1, 0x3b1, 0x416, 0x4e2d, 0x20ac));
  int (*const tests[])(wint_t) = {iswalnum, iswalpha, iswblank, iswcntrl, iswdigit, iswgraph,
                                  iswlower, iswprint, iswpunct, iswspace, iswupper, iswxdigit};
  for (size_t i = 0; i < COUNT_OF(tests); i++)
    show_number(tests[i](c));
  CALL(towlower, c), CALL(towupper, c), CALL(wcwidth, c);
  show_number(!!iswctype(c, wctype(show(one("alpha|space|punct|upper|none")))));
  CALL(towctrans, c, wctrans(show(one("toupper|tolower|none"))));
}

static void decode_case(void) {
  use_any_locale();
  const char *text = show(some(4, "a|b|\xc3\xa9|\xe2\x82\xac|\xf0\x9f\x98\x80|\xc3|\x80|\xff"));
  size_t limit = show_number(below(6)), room = show_number(below(5));
  wchar_t c = 1, wide[8] = L"#######";
  char16_t half = 1;
  char32_t whole = 1;
  mbstate_t state = {0};
  CALL(mbrtowc, &c, text, limit, &state), show_number(c), show_number(!mbsinit(&state));
  CALL(mbrlen, text, limit, &(mbstate_t){0});
  CALL(mbrtoc16, &half, text, limit, &(mbstate_t){0}), show_number(half);
  CALL(mbrtoc32, &whole, text, limit, &(mbstate_t){0}), show_number(whole);
  CALL(mblen, NULL, 0), CALL(mblen, text, limit);
  CALL(mbtowc, NULL, NULL, 0), CALL(mbtowc, &c, text, limit);
  CALL(mbstowcs, NULL, text, 0), CALL(mbstowcs, wide, text, room), show_wide(wide, 6);
  const char *next = text;
  CALL(mbsnrtowcs, wide, &next, limit, room, &(mbstate_t){0}), show(next), show_wide(wide, 6);
}

static void encode_case(void) {
  use_any_locale();
  wchar_t wide[5] = {0};
  for (int i = below(5); i--;)
    wide[i] = ONE_OF(int, 'a', 'b', 'c', 0xe9, 0x20ac, 0x1f600, 0xd800, 0xdf80, -1);
  show_wide(wide, 4);
  size_t limit = show_number(below(5)), room = show_number(below(9));
  char bytes[16] = "###############";
  CALL(wctomb, bytes, *wide), CALL(c32rtomb, bytes, *wide, &(mbstate_t){0});
  CALL(wcstombs, NULL, wide, 0), CALL(wcstombs, bytes, wide, room), show_bytes(bytes, 10);
  const wchar_t *next = wide;
  CALL(wcsrtombs, bytes, &next, room, &(mbstate_t){0}), show_number(next ? next - wide : -1);
  next = wide;
  CALL(wcsnrtombs, bytes, &next, limit, room, &(mbstate_t){0});
  show_number(next ? next - wide : -1), show_bytes(bytes, 10), CALL(wcswidth, wide, limit);
}

static void locale_case(void) {
  for (int i = 0; i < 3; i++) {
    int category = (int)show_number(below(2) ? LC_ALL : between(-1, 13));
    show(setlocale(category, show(one("C|POSIX|C.UTF-8|C.utf8||none"))));
  }
  char *saved = strdup(show(setlocale(LC_ALL, NULL)));
  setlocale(LC_ALL, "C");
  show_number(!strcmp(setlocale(LC_ALL, saved), saved));
  free(saved);
  show_number(MB_CUR_MAX), show(nl_langinfo(CODESET));
  const struct lconv *numbers = localeconv();
  show(numbers->decimal_point), show(numbers->grouping), show_number(numbers->frac_digits);
}

static void messages_case(void) {
  int code = (int)show_number(between(-2, 140));
  char text[64] = "";
  show(strerror(code)), show(strerror_r(code, text, sizeof text)), show(strsignal(code / 2));
  show_errno();
}

RUN_CASES(CASE(compare), CASE(version), CASE(search), CASE(copy), CASE(tokens), CASE(classes),
          CASE(wide_classes), CASE(decode), CASE(encode), CASE(locale), CASE(messages))
