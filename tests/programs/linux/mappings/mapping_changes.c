// Shared mappings stay in step with their file and with each other, as both change size.
// variants: -O0 | -m32
// paths: 1
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, BOTH = PROT_READ | PROT_WRITE };

int main(void) {
  int file = open("data", O_RDWR | O_CREAT, 0600);
  char *writer = mmap(NULL, 2 * PAGE, BOTH, MAP_SHARED, file, 0);
  char *reader = mmap(NULL, 8 * PAGE, PROT_READ, MAP_SHARED, file, PAGE);
  char *own = mmap(NULL, 2 * PAGE, BOTH, MAP_PRIVATE, file, 0);
  write(file, "first", 6);
  printf("%s %s\n", writer, own);
  ftruncate(file, 2 * PAGE);
  strcpy(writer + PAGE, "second");
  strcpy(own, "mine");
  printf("%s %zu %s\n", reader, strlen(reader), writer);
  pwrite(file, writer, 6, 8 * PAGE);
  printf("%s %s\n", reader, reader + 7 * PAGE);
  writer = mremap(writer, 2 * PAGE, 9 * PAGE, MREMAP_MAYMOVE);
  own = mremap(own, 2 * PAGE, 9 * PAGE, MREMAP_MAYMOVE);
  printf("%s %s\n", own, own + 8 * PAGE);
  writer[8 * PAGE] = 'F';
  munmap(writer, 9 * PAGE);
  mprotect(reader, PAGE, BOTH);
  reader[0] = 'S';
  char text[8] = "";
  pread(file, text, 7, PAGE);
  printf("%s %s\n", text, reader + 7 * PAGE);
  char *locked = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, open("data", O_RDONLY), 0);
  return mprotect(locked, PAGE, BOTH) == -1 && errno == EACCES;
}
