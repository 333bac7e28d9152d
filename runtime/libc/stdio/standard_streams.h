// Defines a standard stream. None is a terminal, so buffering never depends on newlines.
#pragma once
#include <stdio_impl.h>

// glibc's buffer for a pipe or a file. Its size decides what is lost if the program crashes.
enum { STREAM_BUFFER_SIZE = 4096 };

// musl finds the streams that are linked, to flush them, through the names ending in "_used".
#define STANDARD_STREAM(name, descriptor, size, ...) \
  static unsigned char buffer[UNGET + (size)];       \
  FILE __##name##_FILE = {.buf = buffer + UNGET,     \
                          .buf_size = (size),        \
                          .fd = (descriptor),        \
                          .lbf = EOF,                \
                          .lock = -1,                \
                          .close = __stdio_close,    \
                          __VA_ARGS__};              \
  FILE *__##name##_variable = &__##name##_FILE;      \
  FILE *volatile __##name##_used = &__##name##_FILE
