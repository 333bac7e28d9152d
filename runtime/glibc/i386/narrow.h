// On i386, glibc's plain names take a 32-bit off_t and ino_t. musl's functions, which are wider,
// keep the "64" names.
#pragma once

// Starts the definition of the function that programs know as `name`.
#define NARROW(result_type, name, ...)                   \
  result_type narrow_##name(__VA_ARGS__) __asm__(#name); \
  result_type narrow_##name(__VA_ARGS__)
