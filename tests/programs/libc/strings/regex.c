// Regular expressions in GNU's dialects: errors, matches and groups.
// variants: -O0 | -O2 -m32
#define _GNU_SOURCE
#include <locale.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

static void search(reg_syntax_t syntax, const char *source, size_t size, const char *text) {
  regex_t pattern = {0};
  struct re_registers registers = {0};
  re_set_syntax(syntax);
  const char *error = re_compile_pattern(source, size, &pattern);
  if (error) {
    puts(error);
    return;
  }
  int length = (int)strlen(text);
  printf("%d %d %d:", re_match(&pattern, text, length, 0, NULL),
         re_search(&pattern, text, length, length, -length, NULL),
         re_search_2(&pattern, "x", 1, text, length, 0, length, NULL, length + 1));
  if (re_search(&pattern, text, length, 0, length, &registers) >= 0)
    for (unsigned i = 0; i < registers.num_regs; i++)
      printf(" %d-%d", registers.start[i], registers.end[i]);
  putchar('\n');
  free(registers.start);
  free(registers.end);
  regfree(&pattern);
}

static void dialects(void) {
  static const reg_syntax_t syntaxes[] = {RE_SYNTAX_EMACS, RE_SYNTAX_POSIX_BASIC, RE_SYNTAX_AWK,
                                          RE_SYNTAX_POSIX_EXTENDED, RE_SYNTAX_EGREP | RE_ICASE};
  static const char sources[] =
      "a\\(b*\\)c\\|x (a|ab)(c|bcd)(d*) \\(a.\\).*\\1 (a*)*b a\\{2,3\\} [a-c]{2}d? *a a** a{,2 "
      "a\\{2,1\\} [[:upper:]]+ [^]a-]* [z-a] [[:no:]] [[.a.]-c] [ [a a\\ \\( ) \\) \\2 ^x|d$ "
      "\\<\\w*\\> \\Bb\\S a\\+\\? [\\]] a^b$c (|a)+";
  for (const char *source = sources; *source; source += *source == ' ') {
    size_t size = strcspn(source, " ");
    for (size_t i = 0; i < sizeof syntaxes / sizeof *syntaxes; i++)
      search(syntaxes[i], source, size, "aabcd\nxAB ab*a");
    source += size;
  }
}

static void posix(const char *source, int flags, const char *text, int match_flags) {
  regex_t pattern;
  regmatch_t groups[3] = {{1, 4}};
  char message[20];
  int code = regcomp(&pattern, source, flags);
  if (!code) {
    code = regexec(&pattern, text, 3, groups, match_flags);
    regfree(&pattern);
  }
  size_t size = regerror(code, NULL, message, sizeof message);
  printf("%zu %s %d-%d %d-%d\n", size, message, groups[0].rm_so, groups[0].rm_eo, groups[1].rm_so,
         groups[1].rm_eo);
}

int main(void) {
  char text[3];
  tine_string(text, sizeof text, "text");
  int part = tine_range(0, 3, "part");
  if (part == 0) {
    search(RE_SYNTAX_POSIX_BASIC, text, 1, "ab");
  } else if (part == 1) {
    posix("([0-9]+)|x$", REG_EXTENDED, text, 0);
  } else {
    dialects();
    posix("^b.", REG_NEWLINE, "b1\nb\nb2", REG_NOTBOL);
    posix("\\(B*\\)$", REG_ICASE, "abbbb", REG_STARTEND);
    posix("a\\)", 0, "", 0);
    if (setlocale(LC_ALL, "C.UTF-8"))
      posix("([^a])\\b.", REG_EXTENDED, "a\303\251\303\251 b", 0);
  }
  return 0;
}
