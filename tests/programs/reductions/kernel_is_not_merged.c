// The two sides leave the kernel knowing that the file is a directory, and that it is not.
// options: --enable merge -- --sym-files 1 4
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <tine.h>
#include <unistd.h>

int main(void) {
  int file = open("A", O_RDONLY);
  char byte;
  if (tine_int("x") > 0)
    (void)access("A/", F_OK);
  else
    (void)access("A/.", F_OK);
  errno = 0;
  return file >= 0 && read(file, &byte, 1) < 0 ? errno : 0;
}
