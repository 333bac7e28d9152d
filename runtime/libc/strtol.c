// Reading integers from strings.
#include <stdlib.h>

typedef char character;
#define NAMED(name) str##name
#define C23_NAMED(name) __isoc23_str##name
#define IS_BLANK is_space
#include "libc/strtol.h"

// glibc defines these by strtol, which settles what they give on overflow.
int atoi(const char *text) { return (int)strtol(text, NULL, 10); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return strtoll(text, NULL, 10); }
