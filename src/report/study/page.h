// A study as one HTML page, which needs no script and no other file.
#pragma once
#include "report/study/grid.h"

void page_write_study(const struct grid *grid, byte_vector *text);
