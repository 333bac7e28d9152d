// What marks a comment as an annotation, and what only nearly does.
#pragma once
#include "base/error.h"

// What follows "TINE:" or "KLC3:" at the start of a comment, in any letter case and with any
// spacing; or NULL.
const char *lc3_after_marker(const char *comment);
// For text that is no annotation. Fails if it was probably meant as one.
bool lc3_check_unmarked(const char *text, struct error *error);
