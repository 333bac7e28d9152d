// <ctype.h>'s functions. As in glibc, a true answer is the class's bit in its table.
#include "libc/characters.h"
#include "unused.h"
#include <features.h>

#define CLASS(name, bit, condition)                   \
  int name(int c) { return (condition) ? (bit) : 0; } \
  int name##_l(int c, UNUSED void *locale) { return name(c); }

CLASS(isupper, 0x100, is_upper(c))
CLASS(islower, 0x200, is_lower(c))
CLASS(isalpha, 0x400, is_letter(c))
CLASS(isdigit, 0x800, is_digit(c))
CLASS(isxdigit, 0x1000, is_digit(c) | in_range(c | ('a' - 'A'), 'a', 'f'))
CLASS(isspace, 0x2000, is_space(c))
CLASS(isprint, 0x4000, in_range(c, ' ', '~'))
CLASS(isgraph, 0x8000, in_range(c, '!', '~'))
CLASS(isblank, 0x1, (c == ' ') | (c == '\t'))
CLASS(iscntrl, 0x2, in_range(c, 0, ' ' - 1) | (c == 0x7f))
CLASS(ispunct, 0x4, in_range(c, '!', '~') & !is_letter(c) & !is_digit(c))
CLASS(isalnum, 0x8, is_letter(c) | is_digit(c))

// glibc takes a negative char, other than EOF, for the byte that it stands for.
static int as_byte(int c) { return in_range(c, -128, -2) ? c + 256 : c; }

int tolower(int c) { return to_lower(as_byte(c)); }
int toupper(int c) { return to_upper(as_byte(c)); }
int tolower_l(int c, UNUSED void *locale) { return tolower(c); }
int toupper_l(int c, UNUSED void *locale) { return toupper(c); }
