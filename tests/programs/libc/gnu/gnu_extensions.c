// GNU's additions to the library, and what glibc's headers turn calls into.
// variants: -O0 | -O2 | -O2 -m32
#define _GNU_SOURCE
#ifdef __OPTIMIZE__
#define _FORTIFY_SOURCE 2
#endif
#include <ctype.h>
#include <errno.h>
#include <error.h>
#include <fnmatch.h>
#include <iconv.h>
#include <langinfo.h>
#include <libintl.h>
#include <obstack.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <wchar.h>
#include <wctype.h>

#define obstack_chunk_alloc malloc
#define obstack_chunk_free free

static void errors(void) {
  program_invocation_name = "program";
  stderr = stdout;
  error(0, ENOENT, "cannot open %s", "x");
  error_one_per_line = 1;
  for (unsigned line = 2; line < 5; line++)
    error_at_line(0, 0, "file", line / 2, "try %u", line);
  printf("%u\n", error_message_count);
}

static void obstacks(void) {
  struct obstack stack;
  obstack_begin(&stack, 128);
  char *first = obstack_copy0(&stack, "first", 5), *mark = obstack_alloc(&stack, 8);
  for (int i = 0; i < 90; i++)
    obstack_grow(&stack, "abc", 3);
  printf("%d %d\n", obstack_memory_used(&stack), obstack_object_size(&stack));
  obstack_free(&stack, mark);
  obstack_printf(&stack, "%s-%d", first, 42);
  obstack_1grow(&stack, '\0');
  printf("%s %d\n", (char *)obstack_finish(&stack), obstack_memory_used(&stack));
  obstack_free(&stack, NULL);
}

static void characters(void) {
  for (int c = 0; c < 256; c += 11) {
    char byte = (char)c;
    wchar_t wide = 0;
    int length = (int)mbrtowc(&wide, &byte, 1, &(mbstate_t){0});
    printf("%d %d %d %d %d %d %d %d\n", length, wide, (int)btowc(c), !iswprint(c), !iswspace(c),
           wcwidth(c), (int)towupper(c), toupper(c));
  }
  printf("%s %s %s\n", nl_langinfo(CODESET), nl_langinfo(_DATE_FMT), ngettext("one", "many", 2));
  char text[] = "ab\303\251c", ascii[8] = "", *from = text, *to = ascii;
  size_t left = strlen(text), room = sizeof ascii;
  iconv_t converter = iconv_open("ASCII", "UTF-8");
  int result = (int)iconv(converter, &from, &left, &to, &room);
  printf("%d %d %zu %zu\n", result, errno, left, room);
  iconv_close(converter);
}

static void inline_streams(void) {
  char text[] = "12 ab\n";
  FILE *stream = fmemopen(text, strlen(text), "r");
  int number;
  printf("%d ", fscanf(stream, "%d", &number));
  for (int c; (c = getc_unlocked(stream)) != EOF;)
    putc_unlocked(c, stdout);
  printf("%d %d %d %d\n", number, feof_unlocked(stream), ferror_unlocked(stream),
         !__freading(stream));
  fclose(stream);
  fflush(stdout);
  fputs("four", stdout);
  printf(" %zu %d\n", __fpending(stdout), (int)(stdout->_IO_write_ptr - stdout->_IO_write_base));
}

static void numbers(void) {
  static const char *const texts[] = {"0x",    "1e",     "-.5e-1x", "0x1.8p1", "infinit", "nan(x)",
                                      "1e999", "1e-999", ".",       " +12.",   "0x.p1",   "4e-320"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    char *end;
    errno = 0;
    double value = strtod(texts[i], &end);
    int code = errno;
    printf("%g %a %.1La %d %s\n", value, value, (long double)value, code, end);
  }
}

int main(void) {
  errors();
  obstacks();
  characters();
  inline_streams();
  numbers();
  printf("%s %d %d %u\n", (char *)rawmemchr("a\0b=c", '='), rpmatch("Yes"), rpmatch("?"),
         minor(makedev(300, 70000)));
  printf("%d %d\n", fnmatch("?[\351]*", "\350\351x", 0),
         fnmatch("A*", "a/b", FNM_CASEFOLD | FNM_PATHNAME));
  error(3, 0, "the end");
  return 0;
}
