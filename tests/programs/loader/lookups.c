// dlopen and dlsym with no plug-in: what is missing, and what the system has.
// variants: -O0 | -O2 | -m32
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static void show(const void *result) {
  const char *error = dlerror();
  printf("%d %s\n", result != NULL, error ? error : "fine");
}

// It wraps the system's.
int puts(const char *text) {
  int (*next)(const char *) = (int (*)(const char *))dlsym(RTLD_NEXT, "puts");
  putchar('>');
  return next(text);
}

int main(void) {
  show(dlopen("./no-such-filter.so", RTLD_NOW));
  show(dlopen("libno-such-library.so.3", RTLD_LAZY));
  show(dlopen("libm.so.6", 0));
  mkdir("folder", 0700);
  show(dlopen("./folder", RTLD_NOW));
  FILE *file = fopen("text.so", "w");
  fflush(file);
  show(dlopen("./text.so", RTLD_NOW));
  fprintf(file, "%100s", "");
  fclose(file);
  show(dlopen("./text.so", RTLD_NOW));

  void *math = dlopen("libm.so.6", RTLD_NOW);
  printf("%g\n", ((double (*)(double))dlsym(math, "cbrt"))(27));
  printf("%d\n", !dlsym(math, "no_such_function") && strstr(dlerror(), ": undefined symbol: no_"));
  show(math);
  printf("%d\n", dlclose(math));

  void *program = dlopen(NULL, RTLD_LAZY);
  printf("%zu\n", ((size_t (*)(const char *))dlsym(program, "strlen"))("four"));
  printf("%d\n", !dlsym(RTLD_DEFAULT, "show") + !dlsym(RTLD_DEFAULT, "__kernel_process"));
  printf("%d\n", dladdr(&(int){0}, &(Dl_info){0}));
  return puts("wrapped") < 0;
}
