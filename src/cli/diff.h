// Which of the options of `tine run` go with two versions.
#pragma once
#include <stdbool.h>

bool diff_takes(const char *option);
