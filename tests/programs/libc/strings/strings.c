// The string functions agree with glibc's, and read nothing past what they were given: every
// argument is a heap block of exactly its size.
// variants: -O0 | -O2 | -m32
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static int sign(int value) { return (value > 0) - (value < 0); }

static long index_in(const char *text, const void *found) {
  return found ? (const char *)found - text : -1;
}

static void compare_and_search(const char *a, const char *b) {
  size_t shorter = strnlen(a, strlen(b));
  printf("%d %d %d %d %d", sign(strcmp(a, b)), sign(strncmp(a, b, 2)), sign(strcasecmp(a, b)),
         sign(strncasecmp(a, b, 3)), sign(memcmp(a, b, shorter)));
  printf(" %zu %zu", strspn(a, b), strcspn(a, b));
  const void *found[] = {strstr(a, b),
                         strcasestr(a, b),
                         strpbrk(a, b),
                         strchr(a, *b),
                         strrchr(a, *b),
                         strchrnul(a, *b),
                         rawmemchr(a, 0),
                         memchr(a, *b, strlen(a)),
                         memrchr(a, *b, strlen(a)),
                         memmem(a, strlen(a), b, strlen(b))};
  for (size_t i = 0; i < sizeof found / sizeof *found; i++)
    printf(" %ld", index_in(a, found[i]));
}

static void copy(const char *a, const char *b) {
  char *joined = malloc(strlen(a) + strlen(b) + 1);
  printf(" %ld", index_in(joined, stpcpy(joined, a)));
  printf(" %s", strcat(joined, b));
  printf(" %s", strncat(strcpy(joined, b), a, 2));
  free(joined);
  char padded[5];
  printf(" %ld ", index_in(padded, stpncpy(padded, a, sizeof padded)));
  fwrite(padded, 1, sizeof padded, stdout);
  printf(" %ld\n", index_in(padded, memccpy(padded, a, *b, strnlen(a, sizeof padded))));
}

static void split(void) {
  char words[] = ",one,,two;three";
  for (char *word = strtok(words, ",;"); word; word = strtok(NULL, ",;"))
    puts(word);
  char path[] = "/usr//lib";
  puts(basename(path));
  for (char *rest = path; rest;)
    puts(strsep(&rest, "/"));
  wchar_t wide[8];
  char *narrow = strndup("hello, world", 5);
  printf("%zu %zu\n", mbstowcs(NULL, narrow, 0), mbstowcs(wide, narrow, 8));
  printf("%ls %zu\n", wide, wcslen(wide));
  free(narrow);
}

int main(void) {
  static const char *const samples[] = {"", "a", "abc", "ABD", "cabcabc", "bc", "\xe9z"};
  enum { COUNT = sizeof samples / sizeof *samples };
  for (int i = 0; i < COUNT * COUNT; i++) {
    char *a = strdup(samples[i / COUNT]);
    char *b = strdup(samples[i % COUNT]);
    compare_and_search(a, b);
    copy(a, b);
    free(a);
    free(b);
  }
  split();
  return 0;
}
