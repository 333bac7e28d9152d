// One call of getopt or its kin.
#pragma once
#include <getopt.h>
#include <stdbool.h>

struct scan {
  int count;
  char **words;
  const char *letters; // without a leading '+' or '-'
  const struct option *options;
  int *index;
  bool long_only;
  char *rest;  // what is left of a word of short options, or NULL
  int culprit; // becomes optopt
};

// What optopt becomes after a call that finds no error.
extern int __getopt_culprit;

// Prints the program's name and the message, if the program wants that, and returns '?'.
int __getopt_complain(const struct scan *scan, const char *format, ...);

static inline bool wants_messages(const struct scan *scan) {
  return opterr && scan->letters[0] != ':';
}

static inline int missing_argument_code(const struct scan *scan) {
  return scan->letters[0] == ':' ? ':' : '?';
}

// Reads the long option at `text`, which is in word `optind` after `dashes`, and returns what
// getopt does. If it is unknown and `may_be_short`, returns -1 and changes nothing.
int __getopt_long_option(struct scan *scan, char *text, const char *dashes, bool may_be_short);
