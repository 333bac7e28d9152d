// KLEE's command line, turned into Tine's settings.
#pragma once
#include "command/command.h"
#include "store/files/ktest.h"

// A stored command has this word if it is KLEE's, and then each flag after this and an equals sign.
#define KLEE_WORD "--klee"

struct klee_request {
  struct settings settings;
  bool version;
  const char *output_folder; // NULL for the next klee-out-N
  bool only_new, dump_states, no_tests, no_test_files, no_stats, no_istats;
  bool xml_tests;
  const char *xml_program, *xml_hash;
  bool quiet_warnings, exit_on_error;
  string_vector stopping_errors; // as --exit-on-error-type names them
  string_vector libraries, notes;

  string_vector test_paths; // of the seeds, or of the tests to replay; each is allocated
  bool replays;
  VECTOR(struct ktest) tests;
};

// The request borrows the words, and must be freed even after a failure.
bool klee_request_parse(struct klee_request *request, const struct settings *command,
                        struct error *error);
// The same from a stored command, with the options that `tine resume` was given.
bool klee_request_resume(struct klee_request *request, const string_vector *stored,
                         const struct settings *typed, struct error *error);
void klee_request_free(struct klee_request *request);
bool klee_is_stored_in(const string_vector *command);

// Adds a word to the command that the run stores, and frees it.
void klee_request_keep(struct klee_request *request, char *word);

// Adds a line for the user about how a flag was taken.
void klee_request_note(struct klee_request *request, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
