// Long options, and their abbreviations.
//
// A symbolic name forks byte by byte only while that tells options apart. Once one is left, all its
// abbreviations share a path, unless a value follows and so its address depends on the length.
#include "engine.h"
#include "glibc/getopt/scan.h"
#include <stdio.h>
#include <string.h>

// The options whose names start with the same `length` bytes as that of `first`.
struct group {
  const struct option *first;
  size_t length;
};

// What was written for an option.
struct spelling {
  enum { UNKNOWN, AMBIGUOUS, BARE, WITH_VALUE } form;
  const struct option *option;
  char *value; // if the option can take one
};

// NULL after the last.
static const struct option *next_in(struct group group, const struct option *option) {
  while ((++option)->name)
    if (strncmp(option->name, group.first->name, group.length) == 0)
      return option;
  return NULL;
}

#define EACH_IN(option, group) \
  for (const struct option *option = (group).first; option; option = next_in(group, option))

// Keeps the options whose next byte is `next`, unless there are none.
static bool narrow(struct group *group, char next) {
  bool continues = false;
  EACH_IN(option, *group) {
    char expected = option->name[group->length];
    if (expected != '\0' && expected != '=')
      continues |= next == expected;
  }
  if (!continues)
    return false;
  next = (char)__tine_split(next);
  while (group->first->name[group->length] != next)
    group->first = next_in(*group, group->first);
  group->length++;
  return true;
}

static bool conflicts(const struct scan *scan, const struct option *a, const struct option *b) {
  return a != b &&
         (scan->long_only || a->has_arg != b->has_arg || a->flag != b->flag || a->val != b->val);
}

// The option that is meant by just the bytes that the group shares. NULL if that is ambiguous.
static const struct option *choose(const struct scan *scan, struct group group) {
  bool ambiguous = false;
  EACH_IN(option, group) {
    if (option->name[group.length] == '\0')
      return option;
    ambiguous |= conflicts(scan, group.first, option);
  }
  return ambiguous ? NULL : group.first;
}

static struct spelling spell_shared(const struct scan *scan, struct group group, char *text) {
  char end = text[group.length];
  if ((end != '\0') & (end != '='))
    return (struct spelling){.form = UNKNOWN};
  const struct option *option = choose(scan, group);
  if (!option)
    return (struct spelling){.form = AMBIGUOUS};
  return (struct spelling){__tine_split(end == '=') ? WITH_VALUE : BARE, option,
                           text + group.length + 1};
}

// For a group of one.
static struct spelling spell_only(struct group group, char *text) {
  const struct option *option = group.first;
  size_t last = strcspn(option->name, "=");
  size_t readable = __tine_readable(text, last + 1);
  bool agrees = true, bare = false, refused = false;
  for (size_t at = group.length; at <= last; at++) {
    if (at >= readable && !__tine_split(agrees))
      break;
    bool has_value = agrees & (text[at] == '=');
    if (option->has_arg == no_argument)
      refused |= has_value;
    else if (__tine_split(has_value))
      return (struct spelling){WITH_VALUE, option, text + at + 1};
    bare |= agrees & (text[at] == '\0');
    agrees &= text[at] == option->name[at];
  }
  if (__tine_split(bare))
    return (struct spelling){.form = BARE, .option = option};
  return (struct spelling){.form = __tine_split(refused) ? WITH_VALUE : UNKNOWN, .option = option};
}

static struct spelling spell(const struct scan *scan, struct group *group, char *text) {
  if (!group->first->name)
    return (struct spelling){.form = UNKNOWN};
  while (next_in(*group, group->first))
    if (!narrow(group, text[group->length]))
      return spell_shared(scan, *group, text);
  return spell_only(*group, text);
}

static int list_possibilities(const struct scan *scan, struct group group, const char *dashes,
                              const char *text) {
  if (!wants_messages(scan))
    return '?';
  __getopt_complain(scan, "option '%s%s' is ambiguous; possibilities:", dashes, text);
  EACH_IN(option, group)
  if (option == group.first || conflicts(scan, group.first, option))
    fprintf(stderr, " '%s%s'", dashes, option->name);
  fputc('\n', stderr);
  return '?';
}

static int accept(struct scan *scan, struct spelling spelling, const char *dashes) {
  const struct option *option = spelling.option;
  if (spelling.form == WITH_VALUE) {
    if (option->has_arg == no_argument) {
      scan->culprit = option->val;
      return __getopt_complain(scan, "option '%s%s' doesn't allow an argument\n", dashes,
                               option->name);
    }
    optarg = spelling.value;
  } else if (option->has_arg == required_argument) {
    if (optind >= scan->count) {
      scan->culprit = option->val;
      __getopt_complain(scan, "option '%s%s' requires an argument\n", dashes, option->name);
      return missing_argument_code(scan);
    }
    optarg = scan->words[optind++];
  }
  if (scan->index)
    *scan->index = (int)(option - scan->options);
  if (!option->flag)
    return option->val;
  *option->flag = option->val;
  return 0;
}

int __getopt_long_option(struct scan *scan, char *text, const char *dashes, bool may_be_short) {
  struct group group = {scan->options, 0};
  struct spelling spelling = spell(scan, &group, text);
  if (spelling.form == UNKNOWN && may_be_short)
    return -1;
  optind++;
  if (spelling.form == BARE || spelling.form == WITH_VALUE)
    return accept(scan, spelling, dashes);
  scan->culprit = 0;
  return spelling.form == AMBIGUOUS
             ? list_possibilities(scan, group, dashes, text)
             : __getopt_complain(scan, "unrecognized option '%s%s'\n", dashes, text);
}
