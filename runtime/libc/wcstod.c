// Reading floating-point numbers from wide strings.
#include <wchar.h>
#include <wctype.h>

typedef wchar_t character;
#define NAMED(name) wcs##name
#define IS_BLANK iswspace
#include "libc/strtod.h"
