// What cannot be run ends one path, and the others go on to their findings.
// incomplete: unsupported undefined-function undefined-variable
// replay: no
#include <tine.h>

extern int missing_variable;
int missing_function(void);

int main(void) {
  switch (tine_int("which")) {
  case 0: __asm__ volatile("cli"); return 0;
  case 1: return missing_function();
  case 2: return missing_variable;
  case 3: return (int)__builtin_elementwise_floor((__float128)tine_int("n"));
  case 4: __builtin_trap();        // finding: abort
  case 5: __builtin_unreachable(); // finding: unreachable
  default: return 0;
  }
}
