// Numbers with units, as they are written on the command line. Each returns false on other text.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// Seconds, or a number with ms, s, m, min, h or d.
bool quantity_parse_time(const char *text, double *seconds);
// Bytes, or a number with K, M, G or T (powers of 1024), which B or iB may follow.
bool quantity_parse_size(const char *text, uint64_t *bytes);
bool quantity_parse_count(const char *text, uint64_t *count);
// From 0 to 100, with or without the sign.
bool quantity_parse_percent(const char *text, double *percent);
