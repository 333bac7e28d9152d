// The classes of the C locale, computed without branches or tables, so that they never fork.
#pragma once

static inline int in_range(int c, int first, int last) {
  return (unsigned)(c - first) <= (unsigned)(last - first);
}

static inline int is_digit(int c) { return in_range(c, '0', '9'); }
static inline int is_upper(int c) { return in_range(c, 'A', 'Z'); }
static inline int is_lower(int c) { return in_range(c, 'a', 'z'); }
static inline int is_letter(int c) { return is_lower(c | ('a' - 'A')); }
static inline int is_space(int c) { return (c == ' ') | in_range(c, '\t', '\r'); }
static inline int to_lower(int c) { return is_upper(c) ? c + ('a' - 'A') : c; }
static inline int to_upper(int c) { return is_lower(c) ? c - ('a' - 'A') : c; }

enum { LARGEST_BASE = 36 };

// LARGEST_BASE for what is no digit in any base.
static inline unsigned digit_value(int c) {
  return is_digit(c) ? c - '0' : is_letter(c) ? (c | ('a' - 'A')) - 'a' + 10 : LARGEST_BASE;
}
