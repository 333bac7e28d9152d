// See gmtime.c.
#define __utc __gmt
#include <src/time/timegm.c> // NOLINT(bugprone-suspicious-include)
