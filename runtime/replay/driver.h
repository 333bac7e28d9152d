// The parts of the native driver that the one for `tine diff` builds on.
#pragma once
#include "driver/tables.h"

// Builds the test's objects, and room for the result as object 0. Returns what holds the arguments.
char *tine_replay_arguments(const struct driver_tables *tables);
char *tine_replay_object(unsigned number);
// The number of the input object that a pointer leads into or to the end of, or 0.
unsigned tine_replay_object_at(const char *pointer, size_t *offset);
// Ends the run unless all that Tine predicted of memory is true.
void tine_replay_check_facts(void);
