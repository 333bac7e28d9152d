// Directory entries with a 32-bit inode number and offset.
#include "glibc/i386/narrow.h"
#include <dirent.h>
#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct entry {
  unsigned long inode;
  long offset;
  unsigned short size;
  unsigned char type;
  char name[];
};

typedef int entry_order(const struct entry **, const struct entry **);

static size_t size_of(const struct entry *entry) {
  return offsetof(struct entry, name) + strlen(entry->name) + 1;
}

// The narrow entry overlays the end of the wide one.
NARROW(struct entry *, readdir, DIR *folder) {
  struct dirent *wide = readdir(folder);
  if (!wide)
    return NULL;
  struct entry *entry = (struct entry *)&wide->d_off;
  entry->offset = (long)wide->d_off;
  entry->inode = (unsigned long)wide->d_ino;
  entry->size -= offsetof(struct dirent, d_off);
  return entry;
}

NARROW(int, readdir_r, DIR *folder, struct entry *room, struct entry **result) {
  int before = errno;
  errno = 0;
  struct entry *entry = narrow_readdir(folder);
  *result = entry ? memcpy(room, entry, size_of(entry)) : NULL;
  int code = errno;
  errno = before;
  return code;
}

NARROW(int, alphasort, const struct entry **a, const struct entry **b) {
  return strcoll((*a)->name, (*b)->name);
}

NARROW(int, versionsort, const struct entry **a, const struct entry **b) {
  return strverscmp((*a)->name, (*b)->name);
}

NARROW(int, scandir, const char *path, struct entry ***result, int (*keep)(const struct entry *),
       entry_order *order) {
  struct dirent **wide;
  int total = scandir(path, &wide, NULL, NULL), count = 0;
  if (total < 0)
    return total;
  struct entry **entries = (struct entry **)wide;
  for (int i = 0; i < total; i++) {
    unsigned long inode = (unsigned long)wide[i]->d_ino;
    long offset = (long)wide[i]->d_off;
    size_t size = wide[i]->d_reclen - offsetof(struct dirent, d_off);
    struct entry *entry = memmove(wide[i], &wide[i]->d_off, size);
    entry->inode = inode;
    entry->offset = offset;
    entry->size = size;
    if (!keep || keep(entry))
      entries[count++] = entry;
    else
      free(entry);
  }
  if (order)
    qsort(entries, count, sizeof *entries, (int (*)(const void *, const void *))order);
  *result = entries;
  return count;
}
