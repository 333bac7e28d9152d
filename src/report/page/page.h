// A run as one web page that needs no other file. The C here only gathers the run into JSON, and
// the files in scripts/ draw it.
#pragma once
#include "report/report.h"

void page_write_run(struct report *report, byte_vector *text);
