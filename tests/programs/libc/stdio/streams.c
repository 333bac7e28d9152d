// The standard streams, streams in memory, and the inline functions that reach into a FILE.
// variants: -O0 | -O2 | -m32
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void read_memory(void) {
  char text[] = "first\nsecond\n42";
  FILE *stream = fmemopen(text, sizeof text - 1, "r");
  char line[4];
  puts(fgets(line, sizeof line, stream));
  printf("%c\n", ungetc(getc_unlocked(stream), stream));
  char *whole = NULL;
  size_t size = 0;
  while (getline(&whole, &size, stream) > 0)
    printf("%s %ld\n", whole, (long)ftello(stream));
  free(whole);
  printf("%d %d\n", feof_unlocked(stream), ferror_unlocked(stream));
  fseeko(stream, -2, SEEK_END);
  int number = 0;
  printf("%d\n", fscanf(stream, "%d", &number) + number);
  fclose(stream);
}

static void write_memory(void) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  for (int i = 0; i < 500; i++)
    fprintf(stream, "%d%*s", i, i % 7, "");
  putc_unlocked('!', stream);
  fclose(stream);
  printf("%zu %s\n", size, text);
  free(text);
}

int main(void) {
  printf("%d %d %d\n", isatty(1), getchar(), fputc('x', stdin));
  printf("%d\n", write(99, "x", 1) == -1 && errno == EBADF);
  read_memory();
  write_memory();
  // This overtakes what is still in the buffer, which shows where the buffer was last flushed.
  printf("%10000s\n", "wide");
  return write(1, "direct\n", 7) != 7;
}
