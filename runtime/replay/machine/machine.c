// A library that `tine replay` preloads, to give a program its test's random bytes and its count of
// processors. The calls that glibc makes for itself do not come here, just as the engine's libc
// makes none. A sanitizer may call it before anything is set up.
#include "kernel/unnamed_inputs.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/sysmacros.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier): glibc's own names
unsigned long __getauxval(unsigned long item);
long __sysconf(int name);
int __open_2(const char *path, int flags);
int __open64_2(const char *path, int flags);
// NOLINTEND(bugprone-reserved-identifier)

// The definition that this library hides.
#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

// The bytes of all the test's inputs that have one name, and then the usual random ones.
struct source {
  char label[32];
  const char *next; // within the inputs; NULL once they are used up
  bool is_in_input;
  uint64_t state;
};

// Interposed functions have no context argument. Nothing that libc reads is kept on the stack,
// which MemorySanitizer would take to be unset.
static struct {
  const char *inputs;
  struct source calls, other;
  uint8_t block[1024];
  unsigned devices;
} machine; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static const char *inputs(void) {
  if (!machine.inputs)
    machine.inputs = getenv(UNNAMED_VARIABLE);
  return machine.inputs ? machine.inputs : "";
}

__attribute__((constructor)) static void hide_variables(void) {
  inputs();
  unsetenv(UNNAMED_VARIABLE);
  unsetenv("LD_PRELOAD");
}

static void open_source(struct source *source, const char *name, unsigned number) {
  snprintf(source->label, sizeof source->label, " %s%s%.0u:", name, number ? "." : "", number);
  source->next = inputs();
  source->is_in_input = false;
  source->state = number;
}

static int digit_value(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

static uint8_t next_byte(struct source *source) {
  if (source->next && (!source->is_in_input || *source->next == ' ' || !*source->next)) {
    source->next = strstr(source->next, source->label);
    source->next += source->next ? strlen(source->label) : 0;
    source->is_in_input = true;
  }
  if (!source->next)
    return next_usual_random_byte(&source->state);
  source->next += 2;
  return (uint8_t)(digit_value(source->next[-2]) << 4 | digit_value(source->next[-1]));
}

static void fill(struct source *source, void *bytes, size_t length) {
  for (size_t i = 0; i < length; i++)
    ((uint8_t *)bytes)[i] = next_byte(source);
}

ssize_t getrandom(void *bytes, size_t length, unsigned flags) {
  if (flags & ~(unsigned)(GRND_NONBLOCK | GRND_RANDOM | GRND_INSECURE)) {
    errno = EINVAL;
    return -1;
  }
  if (!*machine.calls.label)
    open_source(&machine.calls, UNNAMED_RANDOM, 0);
  fill(&machine.calls, bytes, length);
  return (ssize_t)length;
}

// A sanitizer that intercepts getrandom then learns that the bytes are set.
void arc4random_buf(void *bytes, size_t length) {
  if (getrandom(bytes, length, 0) < 0)
    abort();
}

int getentropy(void *bytes, size_t length) {
  enum { MOST_BYTES = 256 };
  if (length > MOST_BYTES) {
    errno = EIO;
    return -1;
  }
  arc4random_buf(bytes, length);
  return 0;
}

uint32_t arc4random(void) {
  uint32_t number;
  arc4random_buf(&number, sizeof number);
  return number;
}

uint32_t arc4random_uniform(uint32_t bound) { return bound < 2 ? 0 : arc4random() % bound; }

unsigned long getauxval(unsigned long item) {
  static uint8_t bytes[16];
  static bool is_filled;
  if (item != AT_RANDOM)
    return __getauxval(item);
  if (!is_filled)
    arc4random_buf(bytes, sizeof bytes);
  is_filled = true;
  return (unsigned long)bytes;
}

// Puts a file in the place of a random device, since stdio's reads cannot be interposed.
static int replace_device(int descriptor) {
  struct stat status;
  if (descriptor < 0 || fstat(descriptor, &status) != 0 || !S_ISCHR(status.st_mode) ||
      (status.st_rdev != makedev(1, 8) && status.st_rdev != makedev(1, 9)) ||
      (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY)
    return descriptor;
  open_source(&machine.other, UNNAMED_RANDOM, ++machine.devices);
  int file = memfd_create("random", 0);
  const off_t size = sizeof machine.block;
  // stdio may read further ahead than it does under the engine.
  for (off_t offset = 0; offset < 2 * (off_t)REPLAYED_DEVICE_BYTES; offset += size) {
    fill(&machine.other, machine.block, (size_t)size);
    if (pwrite(file, machine.block, (size_t)size, offset) != size)
      abort();
  }
  dup3(file, descriptor, fcntl(descriptor, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0);
  close(file);
  return descriptor;
}

static int open_at(int folder, const char *path, int flags, va_list rest) {
  bool has_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
  return replace_device(NEXT(openat)(folder, path, flags, has_mode ? va_arg(rest, mode_t) : 0));
}

#define OPENER(name, folder, added_flags, ...)                           \
  int name(__VA_ARGS__, int flags, ...) {                                \
    va_list rest;                                                        \
    va_start(rest, flags);                                               \
    int descriptor = open_at(folder, path, flags | (added_flags), rest); \
    va_end(rest);                                                        \
    return descriptor;                                                   \
  }
OPENER(open, AT_FDCWD, 0, const char *path)
OPENER(open64, AT_FDCWD, O_LARGEFILE, const char *path)
OPENER(openat, folder, 0, int folder, const char *path)
OPENER(openat64, folder, O_LARGEFILE, int folder, const char *path)

// What _FORTIFY_SOURCE calls.
int __open_2(const char *path, int flags) { return open(path, flags, 0); }
int __open64_2(const char *path, int flags) { return open64(path, flags, 0); }

static FILE *replace_stream(FILE *stream) {
  if (stream)
    replace_device(fileno(stream));
  return stream;
}

FILE *fopen(const char *path, const char *mode) { return replace_stream(NEXT(fopen)(path, mode)); }
FILE *fopen64(const char *path, const char *mode) {
  return replace_stream(NEXT(fopen64)(path, mode));
}

int get_nprocs(void) {
  if (!strstr(inputs(), UNNAMED_PROCESSORS))
    return 1;
  open_source(&machine.other, UNNAMED_PROCESSORS, 0);
  uint16_t more;
  fill(&machine.other, &more, sizeof more);
  return 1 + more;
}

int get_nprocs_conf(void) { return get_nprocs(); }

long sysconf(int name) {
  return name == _SC_NPROCESSORS_CONF || name == _SC_NPROCESSORS_ONLN ? get_nprocs()
                                                                      : __sysconf(name);
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *set) {
  (void)process;
  size_t count = (size_t)get_nprocs();
  if (count > 8 * (size - size % sizeof(long))) {
    errno = EINVAL;
    return -1;
  }
  CPU_ZERO_S(size, set);
  for (size_t i = 0; i < count; i++)
    CPU_SET_S(i, size, set);
  return 0;
}

long syscall(long number, ...) {
  long words[6];
  va_list rest;
  va_start(rest, number);
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    words[i] = va_arg(rest, long);
  va_end(rest);
  if (number == SYS_getrandom)
    return getrandom((void *)words[0], (size_t)words[1], (unsigned)words[2]);
  if (number != SYS_sched_getaffinity)
    return NEXT(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
  size_t size = (size_t)words[1] < MOST_PROCESSORS / 8 ? (size_t)words[1] : MOST_PROCESSORS / 8;
  return sched_getaffinity((pid_t)words[0], size, (cpu_set_t *)words[2]) ? -1 : (long)size;
}
