// No terminal controls the process, so as in glibc the password comes from standard input.
#include <stdio.h>
#include <unistd.h>

char *getpass(const char *prompt) {
  static char *line;
  static size_t room;
  fputs(prompt, stderr);
  ssize_t length = getline(&line, &room, stdin);
  if (line && (length < 0 || line[length - 1] == '\n'))
    line[length < 0 ? 0 : length - 1] = '\0';
  return line;
}
