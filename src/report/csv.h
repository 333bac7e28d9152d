// Every CSV file gets its text from here, so that a spreadsheet shows it and never runs it.
#pragma once
#include "base/vector.h"

// Appends one field, with no separator. Text that starts as a formula does gets an apostrophe
// first.
void csv_append_text(byte_vector *table, const char *text);
