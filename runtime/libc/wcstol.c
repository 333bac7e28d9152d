// Reading integers from wide strings.
#include <wchar.h>
#include <wctype.h>

typedef wchar_t character;
#define NAMED(name) wcs##name
#define C23_NAMED(name) __isoc23_wcs##name
#define IS_BLANK iswspace
#include "libc/strtol.h"
