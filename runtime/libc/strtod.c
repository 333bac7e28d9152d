// Reading floating-point numbers from strings.
#include <stdlib.h>

typedef char character;
#define NAMED(name) str##name
#define IS_BLANK is_space
#include "libc/strtod.h"
