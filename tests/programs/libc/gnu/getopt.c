// GNU's getopt on fixed and symbolic words: results, messages and the final order of the words.
// variants: -O0 | -O2 -m32
#define _GNU_SOURCE
#include <getopt.h>
#include <stdio.h>
#include <tine.h>

static int flag;
static const struct option options[] = {
    {"a", no_argument, NULL, 'a'},
    {"also", required_argument, NULL, 'b'},
    {"color", optional_argument, 0, 'c'},
    {"colour", optional_argument, NULL, 'c'},
    {"flag", no_argument, &flag, 7},
    {"flat", no_argument, NULL, 300},
    {NULL, 0, NULL, 0},
};

static void scan(int count, char **words, const char *letters, int long_only) {
  optind = 0;
  for (int code, index = -1; (code = (long_only ? getopt_long_only : getopt_long)(
                                  count, words, letters, options, &index)) != -1;)
    printf("%c %d %d %d %c %s\n", code, index, flag, optind, code == '?' ? optopt : ' ',
           optarg ? optarg : "-");
  printf("%d:", optind);
  for (int i = 1; i < count; i++)
    printf(" %.2s", words[i]);
  putchar('\n');
}

static void scan_fixed(const char *letters, int long_only) {
  char *words[] = {"program", "one",   "-ab", "x",     "two",      "-cq",    "--col", "--col=1",
                   "--fla",   "--a=1", "-W",  "flag",  "-fla",     "--al",   "y",     "-z",
                   "--no",    "-",     "-a",  "-flag", "-Walso=3", "--flag", "--",    "-a"};
  scan(sizeof words / sizeof *words, words, letters, long_only);
}

int main(void) {
  stderr = stdout;
  if (tine_range(0, 2, "symbolic")) {
    char word[5];
    tine_string(word, sizeof word, "word");
    scan(4, (char *[]){"program", "one", word, "two", NULL}, "ab:", 0);
    return 0;
  }
  scan_fixed("ab:c::W;", 0);
  scan_fixed("ab:c::W;", 1);
  scan_fixed("-:ab:", 0);
  scan_fixed("+ab:", 0);
  scan(2, (char *[]){"program", "-b", NULL}, "b:", 0);
  scan(2, (char *[]){"program", "--also", NULL}, ":", 0);
  return 0;
}
