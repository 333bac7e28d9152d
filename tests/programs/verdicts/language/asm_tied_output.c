// An empty asm copies its tied input to its output.
int main(void) {
  int in = 7, out;
  __asm__("" : "=g"(out) : "0"(in));
  if (out != 7)
    return 1;
  return 0;
}
