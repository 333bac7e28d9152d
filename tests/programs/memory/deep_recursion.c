// Deep recursion is fine, and endless recursion is not.
// variants: -O0 | -m32
#include <tine.h>

static int count(int n) { return n ? count(n - 1) + 1 : 0; }

static int endless(unsigned n) { return endless(n + 1) ^ 1; } // finding: stack-overflow

int main(void) { return tine_int("which") ? count(20000) != 20000 : endless(0); }
