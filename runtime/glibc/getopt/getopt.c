// GNU's getopt, which moves operands behind the options.
//
// A symbolic short option forks only on whether it is known and takes an argument. Its letter is
// returned as it is, so that the program's own switch forks on it, where the searcher can see what
// each case leads to.
#include "engine.h"
#include "glibc/getopt/scan.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *optarg;
int optind = 1, opterr = 1, optopt = '?';

enum order { UNDECIDED, PERMUTE, STOP_AT_OPERAND, RETURN_OPERANDS };
enum letter_kind { PLAIN, NEEDS_ARGUMENT, MAY_HAVE_ARGUMENT, INTRODUCES_LONG, LETTER_KINDS };

static enum order order;
// The operands that have been passed over are the words from the first of these up to the second.
static int skipped_begin, skipped_end;
static char *rest;
int __getopt_culprit;

int __getopt_complain(const struct scan *scan, const char *format, ...) {
  if (wants_messages(scan)) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", scan->words[0]);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
  }
  return '?';
}

static bool is_operand(const char *word) { return word[0] != '-' || word[1] == '\0'; }

// Moves the options that were read since the skipped operands in front of them.
static void gather_operands(char **words) {
  if (skipped_begin == skipped_end)
    skipped_begin = skipped_end = optind;
  for (; skipped_end < optind; skipped_begin++, skipped_end++) {
    char *option = words[skipped_end];
    memmove(words + skipped_begin + 1, words + skipped_begin,
            (skipped_end - skipped_begin) * sizeof *words);
    words[skipped_begin] = option;
  }
}

// Moves optind to the next word that is to be returned. False if there is none.
static bool find_word(const struct scan *scan) {
  // The program may have moved optind back.
  skipped_begin = skipped_begin < optind ? skipped_begin : optind;
  skipped_end = skipped_end < optind ? skipped_end : optind;
  if (order == PERMUTE) {
    gather_operands(scan->words);
    while (optind < scan->count && is_operand(scan->words[optind]))
      optind++;
    skipped_end = optind;
  }
  const char *word = optind == scan->count ? "" : scan->words[optind];
  if (word[0] == '-' && word[1] == '-' && word[2] == '\0') {
    optind++;
    gather_operands(scan->words);
    skipped_end = optind = scan->count;
  }
  if (optind != scan->count)
    return true;
  if (skipped_begin != skipped_end)
    optind = skipped_begin;
  return false;
}

static enum letter_kind kind_at(const struct scan *scan, const char *letter) {
  if (letter[0] == 'W' && letter[1] == ';' && scan->options)
    return INTRODUCES_LONG;
  return letter[1] != ':' ? PLAIN : letter[2] != ':' ? NEEDS_ARGUMENT : MAY_HAVE_ARGUMENT;
}

// LETTER_KINDS if the letter is not an option.
static enum letter_kind kind_of(const struct scan *scan, char letter) {
  bool is[LETTER_KINDS] = {0};
  for (const char *at = scan->letters; *at; at++)
    if (*at != ':' && *at != ';' && strchr(scan->letters, *at) == at)
      is[kind_at(scan, at)] |= letter == *at;
  enum letter_kind kind = PLAIN;
  while (kind != LETTER_KINDS && !is[kind])
    kind++;
  return __tine_split(kind);
}

static int read_letter(struct scan *scan) {
  char letter = *scan->rest;
  enum letter_kind kind = kind_of(scan, letter);
  char *after = scan->rest + 1;
  bool is_last = __tine_split(*after == '\0');
  optind += is_last;
  scan->rest = is_last ? NULL : after;
  if (kind == PLAIN)
    return letter;
  if (kind == LETTER_KINDS) {
    scan->culprit = letter;
    return __getopt_complain(scan, "invalid option -- '%c'\n", letter);
  }
  scan->rest = NULL;
  if (is_last && kind == MAY_HAVE_ARGUMENT)
    return letter;
  if (is_last && optind == scan->count) {
    scan->culprit = letter;
    __getopt_complain(scan, "option requires an argument -- '%c'\n", letter);
    return missing_argument_code(scan);
  }
  char *argument = is_last ? scan->words[optind] : after;
  if (kind == INTRODUCES_LONG) {
    scan->long_only = false;
    return __getopt_long_option(scan, argument, "-W ", false);
  }
  optarg = argument;
  optind++;
  return letter;
}

static bool is_among_letters(const struct scan *scan, char letter) {
  bool found = false;
  for (const char *at = scan->letters; *at; at++)
    found |= *at == letter;
  return __tine_split(found);
}

static int read_option(struct scan *scan) {
  if (scan->rest)
    return read_letter(scan);
  if (!find_word(scan))
    return -1;
  char *word = scan->words[optind];
  if (is_operand(word)) {
    if (order == STOP_AT_OPERAND)
      return -1;
    optarg = scan->words[optind++];
    return 1;
  }
  if (scan->options && word[1] == '-')
    return __getopt_long_option(scan, word + 2, "--", false);
  if (scan->options && scan->long_only) {
    bool may_be_short = is_among_letters(scan, word[1]);
    int code =
        may_be_short && !word[2] ? -1 : __getopt_long_option(scan, word + 1, "-", may_be_short);
    if (code != -1)
      return code;
  }
  scan->rest = word + 1;
  return read_letter(scan);
}

static int next_option(struct scan scan, bool posix) {
  if (scan.count < 1)
    return -1;
  char mark = scan.letters[0];
  scan.letters += mark == '+' || mark == '-';
  if (optind == 0 || order == UNDECIDED) {
    skipped_begin = skipped_end = optind = optind ? optind : 1;
    rest = NULL;
    order = mark == '-'                                         ? RETURN_OPERANDS
            : mark == '+' || posix || getenv("POSIXLY_CORRECT") ? STOP_AT_OPERAND
                                                                : PERMUTE;
  }
  optarg = NULL;
  scan.rest = rest;
  scan.culprit = __getopt_culprit;
  int code = read_option(&scan);
  rest = scan.rest;
  optopt = __getopt_culprit = scan.culprit;
  return code;
}

#define SCAN(...) \
  (struct scan) { .count = count, .words = (char **)words, .letters = letters, __VA_ARGS__ }

int getopt(int count, char *const words[], const char *letters) {
  return next_option(SCAN(), false);
}

// What <unistd.h> makes of getopt in a program that asks for POSIX alone.
int __posix_getopt(int count, char *const words[], const char *letters) {
  return next_option(SCAN(), true);
}

int getopt_long(int count, char *const *words, const char *letters, const struct option *options,
                int *index) {
  return next_option(SCAN(.options = options, .index = index), false);
}

int getopt_long_only(int count, char *const *words, const char *letters,
                     const struct option *options, int *index) {
  return next_option(SCAN(.options = options, .index = index, .long_only = true), false);
}
