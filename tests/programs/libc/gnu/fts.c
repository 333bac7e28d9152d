// variants: -O0 | -O2 -m32 -D_FILE_OFFSET_BITS=64
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int by_name(const FTSENT **one, const FTSENT **other) {
  return strcmp((*one)->fts_name, (*other)->fts_name);
}

static void walk(int options, int steers) {
  char *roots[] = {"top/", "missing", "top/sub/file", NULL}, here[64];
  FTS *tree = fts_open(roots, options, by_name);
  for (FTSENT *entry; (entry = fts_read(tree));) {
    printf("%d %d %s %s %s %d in %s\n", entry->fts_info, entry->fts_level, entry->fts_path,
           entry->fts_accpath, entry->fts_name, entry->fts_errno, getcwd(here, sizeof here));
    if (!steers)
      continue;
    if (!strcmp(entry->fts_name, "sub"))
      fts_set(tree, entry, FTS_SKIP);
    else if (entry->fts_info == FTS_SL)
      fts_set(tree, entry, FTS_FOLLOW);
    for (FTSENT *child = fts_children(tree, 0); child; child = child->fts_link)
      printf("  %s/%s %d\n", child->fts_path, child->fts_name, child->fts_info);
  }
  printf("%d\n", fts_close(tree));
}

int main(void) {
  mkdir("top", 0700);
  mkdir("top/sub", 0700);
  mkdir("top/empty", 0700);
  mkdir("top/shut", 0300);
  close(creat("top/sub/file", 0600));
  symlink("sub", "top/link");
  symlink("nowhere", "top/dangling");
  symlink("..", "top/sub/up");
  walk(FTS_PHYSICAL, 0);
  walk(FTS_PHYSICAL, 1);
  walk(FTS_LOGICAL, 0);
  walk(FTS_PHYSICAL | FTS_NOCHDIR | FTS_SEEDOT | FTS_NOSTAT, 0);
  FTS *unfinished = fts_open((char *[]){"top", NULL}, FTS_PHYSICAL, NULL);
  fts_read(unfinished);
  fts_read(unfinished);
  return fts_close(unfinished);
}
