// What the forms of scanf share.
#pragma once
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

// Set while one of C23's forms runs, which also read binary numbers.
extern _Thread_local bool __scanf_reads_binary;

// With `counts_characters`, widths and %n are in characters of UTF-8 and not in bytes.
int __scan(FILE *stream, const char *format, va_list arguments, bool counts_characters);
