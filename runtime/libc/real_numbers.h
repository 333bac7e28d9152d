// Reading one floating-point number from concrete text.
#pragma once
#include <stddef.h>

enum precision { FLOAT, DOUBLE, LONG_DOUBLE };

// The text is in lower case, and starts with a digit, a point or "nan". Stores how much was read.
long double __read_real(const char *text, enum precision precision, size_t *length);
