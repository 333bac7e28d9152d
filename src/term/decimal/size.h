// How large a floating-point term can be, from its form alone.
#pragma once
#include "term/term.h"

// No finite value of the term is further from zero.
long double float_size_limit(const struct terms *terms, term_t term);
