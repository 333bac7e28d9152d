// Preloaded into Tine, this fails the call number FAIL_AT among those that change a file under
// FAIL_UNDER, and with FAIL_ON all later ones too. Each such call adds a line to FAIL_LOG, so the
// count is shared with workers.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LINE = 256 };

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

// Compilers and replayed programs are not under test.
__attribute__((constructor)) static void leave_children_alone(void) { unsetenv("LD_PRELOAD"); }

static bool fails_on_path(const char *call, const char *path) {
  const char *under = getenv("FAIL_UNDER"), *log_path = getenv("FAIL_LOG"), *at = getenv("FAIL_AT");
  if (!under || !log_path || !at || strncmp(path, under, strlen(under)) != 0)
    return false;
  char line[LINE + 1];
  snprintf(line, sizeof line, "%-10s %-*s", call, LINE, path + strlen(under));
  line[LINE - 1] = '\n';
  int log = open(log_path, O_WRONLY | O_APPEND | O_CREAT, 0666);
  syscall(SYS_write, log, line, LINE);
  long number = lseek(log, 0, SEEK_CUR) / LINE, first = atol(at);
  syscall(SYS_close, log);
  bool fails = number == first || (number > first && getenv("FAIL_ON"));
  if (fails)
    errno = ENOSPC;
  return fails;
}

static bool fails(const char *call, int descriptor) {
  char link[64], path[PATH_MAX] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  return readlink(link, path, sizeof path - 1) > 0 && fails_on_path(call, path);
}

static bool is_writable(int descriptor) {
  return (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

ssize_t write(int file, const void *bytes, size_t count) {
  return fails("write", file) ? -1 : REAL(write)(file, bytes, count);
}

ssize_t pwrite(int file, const void *bytes, size_t count, off_t offset) {
  return fails("write", file) ? -1 : REAL(pwrite)(file, bytes, count, offset);
}

ssize_t pwrite64(int file, const void *bytes, size_t count, off64_t offset) {
  return fails("write", file) ? -1 : REAL(pwrite64)(file, bytes, count, offset);
}

int fsync(int file) { return fails("sync", file) ? -1 : 0; }
int fdatasync(int file) { return fsync(file); }

int rename(const char *from, const char *to) {
  char path[PATH_MAX];
  return realpath(from, path) && fails_on_path("rename", path) ? -1 : REAL(rename)(from, to);
}

int close(int file) {
  bool failed = is_writable(file) && fails("close", file);
  int result = REAL(close)(file);
  if (failed)
    errno = ENOSPC;
  return failed ? -1 : result;
}

// The writes within stdio cannot be replaced, so its buffer fails as a whole.
int fflush(FILE *file) { return file && fails("write", fileno(file)) ? EOF : REAL(fflush)(file); }

int fclose(FILE *file) {
  bool failed = is_writable(fileno(file)) && fails("close", fileno(file));
  int result = REAL(fclose)(file);
  if (failed)
    errno = ENOSPC;
  return failed ? EOF : result;
}
