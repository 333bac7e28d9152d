// A run's coverage as an LCOV tracefile. Every count is 1 or 0.
#pragma once
#include "report/report.h"

// The format has no way to name a file with a line break in its path, so that one is left out.
bool lcov_can_name(const char *path);
void lcov_write(const struct report *report, byte_vector *text);
