// musl's scanner for strtod and scanf, changed so that finding no number leaves errno alone, as
// glibc does.
#include <errno.h>

#undef EINVAL
#define EINVAL errno
#include <src/internal/floatscan.c> // NOLINT(bugprone-suspicious-include)
