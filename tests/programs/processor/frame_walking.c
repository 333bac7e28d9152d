// Frames are not in memory, so code that walks them loses its path, and gets no false finding.
// verdict: unknown
// incomplete: undefined-variable unsupported
// replay: no
#include <tine.h>

int main(void) {
  char local, **frame = __builtin_frame_address(0);
  return tine_range(0, 2, "part") ? *frame == 0 : (char *)frame < &local;
}
