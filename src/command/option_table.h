// Every option of every command, declared once.
#pragma once
#include "command/command.h"

// What an option's value is, and so the type of its field.
enum option_type {
  OPTION_FLAG,    // bool; it takes no value
  OPTION_TEXT,    // const char *
  OPTION_LIST,    // string_vector, with an item for each use
  OPTION_TIME,    // double, in seconds
  OPTION_SIZE,    // uint64_t, in bytes
  OPTION_PERCENT, // double
  OPTION_COUNT,   // uint64_t
  OPTION_CHOICE,  // an enum, numbered as the choices are
  OPTION_PRESET,  // an enum preset, which also sets the techniques for other options to change
  OPTION_ADD,     // uint32_t, a set that gains each choice in a list
  OPTION_KINDS,   // the same for a finding_set
  OPTION_ENABLE,  // as OPTION_ADD for the techniques, noting those that were named
  OPTION_DISABLE, // the opposite
  // These go to a string_vector as one word with the option's name:
  OPTION_PASS,          // the name alone, as in -m32
  OPTION_PASS_JOINED,   // with whatever follows it in the word, as in -O2
  OPTION_PASS_SEPARATE, // the same, or else with the next word, as in -I DIR
};

struct choice {
  const char *name, *meaning; // the meaning may be NULL
};

struct option {
  const char *name;
  const char *value; // what the help calls it, or ""
  unsigned commands; // one bit for each
  enum option_type type;
  size_t field; // its offset in struct settings
  const char *help;
  const char *initial;          // the default, as the user would write it, or NULL
  const struct choice *choices; // ends with a NULL name
};

// Ends with a NULL name.
extern const struct option option_table[];

bool option_is_offered(const struct option *option, enum command command);

// Whether `tine invariants` has this option of `tine run`.
bool invariants_takes(const char *option);
