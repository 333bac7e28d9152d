// What ASan and MSan report inside the functions that they intercept.
// variants: --cflag=-fno-builtin
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <tine.h>
#include <unistd.h>
#include <wchar.h>

static FILE *input(void) {
  static char line[] = "a line of text\n";
  return fmemopen(line, sizeof line, "r");
}

static long short_buffer(int choice) {
  char to[4] = "ab", *end = to + 2;
  wchar_t wide[2] = L"a";
  struct tm date = {.tm_mday = 1};
  switch (choice) {
  case 0: return !strncpy(to, "a", 5);                 // finding: out-of-bounds
  case 1: return !strncat(to, "cd", 2);                // finding: out-of-bounds
  case 2: return fread(to, 1, 5, input());             // finding: out-of-bounds
  case 3: return !fgets(to, 5, input());               // finding: out-of-bounds
  case 4: return fwrite(to, 1, 5, stdout);             // finding: out-of-bounds
  case 5: return memcmp(to, "other", 5);               // finding: out-of-bounds
  case 6: return !memrchr(to - 1, 'b', 4);             // finding: out-of-bounds
  case 7: return !memmem(to, 5, "a", 1);               // finding: out-of-bounds
  case 8: return sscanf("word", "%s", to);             // finding: out-of-bounds
  case 9: return sscanf("1", "%d", (int *)end);        // finding: out-of-bounds
  case 10: return printf("%n", (int *)end);            // finding: out-of-bounds
  case 11: return snprintf(to, 5, "%s", "word");       // finding: out-of-bounds
  case 12: return !asctime_r(&date, to);               // finding: out-of-bounds
  case 13: return !inet_ntop(AF_INET, "abcd", to, 16); // finding: out-of-bounds
  case 14: return inet_pton(AF_INET6, "::", to);       // finding: out-of-bounds
  case 15: return mbstowcs(wide, "ab", 3);             // finding: out-of-bounds
  case 16: return wcstombs(to, L"word", 5);            // finding: out-of-bounds
  case 17: return !wcscat(wide, L"b");                 // finding: out-of-bounds
  case 18: return strxfrm(to, "word", 5);              // finding: out-of-bounds
  case 19: return frexp(1, (int *)end) > 0;            // finding: out-of-bounds
  default: return !getcwd(end + 1, 4096);              // finding: out-of-bounds
  }
}

static long unterminated(int choice) {
  char text[2] = {'1', '2'};
  wchar_t wide[1] = {L'1'};
  switch (choice) {
  case 0: return !strchr(text, 'x');     // finding: out-of-bounds
  case 1: return !strrchr(text, '1');    // finding: out-of-bounds
  case 2: return !strstr(text, "x");     // finding: out-of-bounds
  case 3: return strspn("", text);       // finding: out-of-bounds
  case 4: return !strpbrk(text, "x");    // finding: out-of-bounds
  case 5: return strcmp(text, "123");    // finding: out-of-bounds
  case 6: return !strndup(text, 3);      // finding: out-of-bounds
  case 7: return strtol(text, NULL, 10); // finding: out-of-bounds
  case 8: return printf("%s", text);     // finding: out-of-bounds
  case 9: return puts(text);             // finding: out-of-bounds
  case 10: return !fopen(text, "r");     // finding: out-of-bounds
  default: return wcslen(wide);          // finding: out-of-bounds
  }
}

// Each call has its own variable, since the uses of one are a single finding.
static long unset(int choice) {
  char a[4], b[4], c[4], d[4], e[4], f[4];
  struct tm date;
  a[0] = b[0] = c[0] = d[0] = e[0] = f[0] = 'a';
  c[3] = d[3] = e[3] = '\0';
  switch (choice) {
  case 0: return memcmp(a, "xyz", 3) < 0; // finding: uninitialised-read
  case 1: return !memmem(b, 3, "a", 1);   // finding: uninitialised-read
  case 2: return strlen(c) > 9;           // finding: uninitialised-read
  case 3: return strcmp(d, "ab"), 0;      // finding: uninitialised-read
  case 4: return printf("%s", e) < 0;     // finding: uninitialised-read
  case 5: return write(1, f, 3) < 0;      // finding: uninitialised-read
  default: return mktime(&date), 0;       // finding: uninitialised-read
  }
}

int main(void) {
  int choice = tine_range(0, 42, "choice");
  if (choice < 40)
    return choice < 21   ? !short_buffer(choice)
           : choice < 33 ? !unterminated(choice - 21)
                         : !unset(choice - 33);
  FILE *closed = input();
  fclose(closed);
  if (choice == 40)
    return fgetc(closed);                  // finding: use-after-free
  return (int)malloc_usable_size(&choice); // finding: invalid-free
}
