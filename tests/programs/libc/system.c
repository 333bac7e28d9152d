// The library over the kernel: files as streams, directories, users, signals and the environment.
// variants: -O0 | -O2 -m32 | -m32 -D_FILE_OFFSET_BITS=64
#define _GNU_SOURCE
#ifdef __OPTIMIZE__
#define _FORTIFY_SOURCE 2
#endif
#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void show(const char *what, long result) {
  printf("%s %ld %s\n", what, result, result < 0 ? strerror(errno) : "");
}

static void streams(void) {
  show("mkdir", mkdir("folder", 0700));
  FILE *file = fopen("folder/file", "w+");
  for (int i = 0; i < 600; i++)
    fprintf(file, "line %d\n", i);
  rewind(file);
  char *line = NULL, block[5000];
  size_t size = 0;
  show("getline", getline(&line, &size, file));
  show("offset", lseek(fileno(file), 0, SEEK_CUR));
  show("size", (long)size);
  show("fread", (long)fread(block, 1, sizeof block, file));
  show("ftell", ftell(file));
  show("fclose", fclose(file));
  free(line);
}

static int visit(const char *path, const struct stat *status, int kind, struct FTW *place) {
  printf("%s %d %d %ld\n", path, kind, place->base, kind == FTW_F ? (long)status->st_size : 0);
  return 0;
}

static void directories(void) {
  struct dirent **entries;
  int count = scandir("folder", &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    puts(entries[i]->d_name);
    free(entries[i]);
  }
  free(entries);
  DIR *folder = opendir("folder");
  size_t total = 0;
  for (struct dirent *entry; (entry = readdir(folder));)
    total += strlen(entry->d_name);
  closedir(folder);
  struct stat status;
  show("stat", stat("folder/file", &status));
  printf("%zu %o %ld\n", total, status.st_mode, (long)status.st_size);
  show("nftw", nftw("folder", visit, 4, FTW_DEPTH));
  show("pathconf", pathconf("folder", _PC_NAME_MAX));
  show("pathconf", pathconf("missing", _PC_NAME_MAX));
}

static void signals(void) {
  sigset_t set;
  sigemptyset(&set);
  for (int number = 31; number <= SIGRTMIN; number++) {
    show("sigaddset", sigaddset(&set, number));
    show("signal", signal(number, SIG_IGN) == SIG_ERR ? -1 : 0);
  }
  sigprocmask(SIG_BLOCK, &set, NULL);
  sigprocmask(SIG_BLOCK, NULL, &set);
  show("blocked", sigismember(&set, SIGRTMIN));
}

int main(void) {
  streams();
  directories();
  signals();
  // Each of these has a result of its own.
  printf("%s %d %d\n", getpwuid(0)->pw_name, getgrnam("nogroup")->gr_gid, !getpwnam("nobody else"));
  show("putenv", putenv("=value"));
  show("unsetenv", unsetenv("a=b"));
  return 0;
}
