// What the loader of machine code defines.
#pragma once
#include "x86/machine/tables.h"

extern const struct loaded_code __x86_loaded;
extern _Thread_local char __x86_thread_pointer[];
