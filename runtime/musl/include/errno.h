// errno is a variable of its own, so that setting it links nothing else.
#pragma once
#include_next <errno.h>

extern _Thread_local int __errno_value;

#undef errno
#define errno __errno_value
