// A fuzz target is linked with a main that reads the files named to it.
#include <stdint.h>
#include <stdio.h>
int LLVMFuzzerTestOneInput(const uint8_t *d, size_t n) {
  return n ? d[n] : 0;
} // finding: out-of-bounds
int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    uint8_t b[64];
    FILE *f = fopen(argv[i], "r");
    if (f) {
      LLVMFuzzerTestOneInput(b, fread(b, 1, 64, f));
      fclose(f);
    }
  }
  return 0;
}
