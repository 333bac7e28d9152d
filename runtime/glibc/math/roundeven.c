// roundeven, which musl lacks. Rounding is always to nearest, so it is rint.
#include <math.h>

float roundevenf(float x) { return rintf(x); }
double roundeven(double x) { return rint(x); }
long double roundevenl(long double x) { return rintl(x); }
