// A listing has each entry once, even while entries are removed. Its order is not compared.
// variants: -O0 | -m32
// paths: 1
#include "../observe.h"
#include <dirent.h>

enum { FILES = 120 }; // more than one call returns

int main(void) {
  char name[16], seen[FILES] = {0};
  for (int i = 0; i < FILES; i++) {
    snprintf(name, sizeof name, "file%d", i);
    assert(close(creat(name, 0644)) == 0);
  }
  int directories = 0, files = 0, number;
  DIR *listing = opendir(".");
  for (const struct dirent *entry; (entry = readdir(listing));) {
    directories += entry->d_type == DT_DIR;
    if (sscanf(entry->d_name, "file%d", &number) == 1) {
      assert(entry->d_type == DT_REG && !seen[number]++ && unlink(entry->d_name) == 0);
      files++;
    }
  }
  assert(directories == 2 && files == FILES);
  rewinddir(listing);
  assert(readdir(listing) && readdir(listing) && !readdir(listing));
  return closedir(listing);
}
