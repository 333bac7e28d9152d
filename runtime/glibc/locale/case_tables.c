// The tables behind glibc's inline tolower and toupper, indexed from -128 to 255.
#include <stdint.h>

// A negative char, other than EOF, stands for its byte.
#define BYTE(c) ((c) < -1 ? (c) + 256 : (c))
#define LOWER(c) ((c) >= 'A' && (c) <= 'Z' ? (c) + ('a' - 'A') : BYTE(c))
#define UPPER(c) ((c) >= 'a' && (c) <= 'z' ? (c) - ('a' - 'A') : BYTE(c))

#define FOUR(f, c) f(c), f((c) + 1), f((c) + 2), f((c) + 3)
#define SIXTEEN(f, c) FOUR(f, c), FOUR(f, (c) + 4), FOUR(f, (c) + 8), FOUR(f, (c) + 12)
#define SIXTY_FOUR(f, c) \
  SIXTEEN(f, c), SIXTEEN(f, (c) + 16), SIXTEEN(f, (c) + 32), SIXTEEN(f, (c) + 48)
#define HALF(f, c) SIXTY_FOUR(f, c), SIXTY_FOUR(f, (c) + 64)

#define CASE_TABLE(name, f)                                                   \
  const int32_t *const *name(void) {                                          \
    static const int32_t table[] = {HALF(f, -128), HALF(f, 0), HALF(f, 128)}; \
    static const int32_t *const origin = table + 128;                         \
    return &origin;                                                           \
  }

CASE_TABLE(__ctype_tolower_loc, LOWER)
CASE_TABLE(__ctype_toupper_loc, UPPER)
