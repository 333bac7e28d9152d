// glibc calls the zone of this and of timegm "GMT".
#define __utc __gmt
#include <src/time/gmtime_r.c> // NOLINT(bugprone-suspicious-include)

const char __gmt[] = "GMT";
