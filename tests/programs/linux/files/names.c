// Directories and links: each call is tried on each kind of path.
// variants: -O0 | -m32
// paths: 1
#include "../observe.h"
#include <limits.h>

static const char *const paths[] = {
    "",         ".",        "..",      "/",        "file",      "file/",    "file/x",       "full",
    "full/",    "full/.",   "empty",   "link",     "link/",     "loop",     "loop/x",       "up/",
    "up/inner", "dangling", "missing", "missing/", "missing/x", "locked/x", "full//../file"};

static void build(void) {
  close(creat("file", 0644));
  mkdir("full", 0755);
  close(creat("full/inner", 0644));
  mkdir("empty", 0755);
  mkdir("locked", 0);
  symlink("file", "link");
  symlink("loop", "loop");
  symlink("full", "up");
  symlink("nowhere", "dangling");
}

static int opens(const char *path, int flags) {
  int descriptor = open(path, flags, 0644);
  return descriptor < 0 ? -1 : close(descriptor);
}

static long attempt(int call, const char *path) {
  struct stat status;
  char target[16];
  switch (call) {
  case 0: return stat(path, &status) ? -1 : (long)(status.st_mode & S_IFMT);
  case 1: return lstat(path, &status) ? -1 : (long)(status.st_mode & S_IFMT);
  case 2: return opens(path, O_RDONLY | O_NOFOLLOW);
  case 3: return opens(path, O_RDONLY | O_DIRECTORY);
  case 4: return opens(path, O_WRONLY | O_CREAT);
  case 5: return opens(path, O_WRONLY | O_CREAT | O_EXCL);
  case 6: return readlink(path, target, sizeof target);
  case 7: return mkdir(path, 0700);
  case 8: return rmdir(path);
  case 9: return unlink(path);
  case 10: return mkfifo(path, 0600);
  case 11: return symlink("x", path);
  case 12: return link("file", path);
  case 13: return rename("file", path);
  case 14: return rename("empty", path);
  default: return rename(path, "moved");
  }
}

int main(void) {
  for (int call = 0; call < 16; call++) {
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
      char name[16];
      snprintf(name, sizeof name, "%d-%zu", call, i);
      assert(chdir("/tmp/work") == 0 && mkdir(name, 0700) == 0 && chdir(name) == 0);
      build();
      printf("%d ", call);
      observe(paths[i], attempt(call, paths[i]));
    }
  }

  char path[PATH_MAX];
  int full = open("full", O_RDONLY | O_DIRECTORY);
  SEE(linkat(full, "inner", full, "second", 0));
  describe("full/inner");
  SEE(mkdir("closed", 0500));
  SEE(link("file", "closed/x"));
  SEE(link("/", "closed/x"));
  SEE(mkdirat(full, "below", 0777));
  describe("full");
  SEE(renameat2(full, "inner", full, "below", RENAME_EXCHANGE));
  SEE(renameat2(full, "inner", full, "second", RENAME_NOREPLACE));
  SEE(rename("full", "full/inner/x"));
  SEE(fchdir(full));
  SEE(chdir("inner"));
  puts(getcwd(path, sizeof path));
  SEE(getcwd(path, 4) ? 0 : -1);
  SEE(unlinkat(full, "inner", AT_REMOVEDIR));
  SEE(getcwd(path, sizeof path) ? 0 : -1);
  SEE(creat("orphan", 0644));
  SEE(chdir("/tmp/work"));
  SEE(mknod("device", S_IFCHR | 0600, 0x103));
  memset(path, 'n', 300);
  path[300] = '\0';
  SEE(mkdir(path, 0700));
  SEE(execl("missing", "missing", (char *)NULL));
  SEE(execl(".", ".", (char *)NULL));
  return 0;
}
