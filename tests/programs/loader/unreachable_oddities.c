// Every linked variable gets its place before the run, and those that cannot be reached do no harm.
// variants: -O0 | -m32
// replay: no
// paths: 1
extern struct opaque lacking_struct;
extern int lacking_array[];
extern _Thread_local int lacking_local;
extern int lacking_weak __attribute__((weak));
int lacking_function(void);

void *table[] = {&lacking_struct, lacking_array, &lacking_weak, (void *)lacking_function};
char large[200 << 20];

int unreachable(int which) {
  static void *const labels[] = {&&first, &&second};
  goto *labels[which];
first:
  return lacking_local;
second:
  return large[which];
}

int main(void) { return 0; }
