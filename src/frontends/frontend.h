// The seam for languages. The session, the reports and `tine replay` reach a language only through
// its `struct frontend`, so each language gets jobs, resuming, seeds, the profile and the report.
//
// A language has two folders. frontends/NAME turns its programs into bytecode. languages/NAME
// defines this struct; it lies above the session, so its operations may use every other layer. One
// row in table.h adds it.
//
// Some things are not in the struct. A front end registers its kinds of finding under its name; see
// base/finding_kinds.h. The program that it loads lists the faults that become exceptions, and has
// the hook that lowers a function by its key at its first call; see ir/program.h.
#pragma once
#include "base/error.h"
#include "base/names.h"
#include "base/wire.h"
#include "store/records.h"

// Of higher layers, which hand them to the operations.
enum exit_status;
struct session;
struct settings;
struct subject;
struct terminal;

struct builtin;
struct program;
struct terms;

// Only `name` and `load` are required.
struct frontend {
  const char *name;    // which run folders record
  const char *command; // the one that runs its programs, if that is not `tine run`
  // Options of `tine run` that mean nothing to the other front ends. The list ends with NULL.
  const char *const *options;
  const struct builtin *builtins; // the list ends with one that has no name
  size_t size;                    // of its memory, `session->own`, which starts as zeros

  // Whether these inputs, of which there is at least one, are in its language.
  bool (*recognises)(string_vector inputs);
  // Adds the other files that the program is made from, without loading it. A study that has
  // measured a program measures it again if one of them changes.
  void (*list_files)(const struct settings *settings, string_vector *files, struct names *names);

  // A session calls these in order.

  // Reads its options, and may adjust the session's settings.
  bool (*open)(struct session *session, struct error *error);
  // NULL on bad input, or if the run is stopped meanwhile. It adds each file that it reads to
  // `session->included`. If `copy` is not NULL, it may write there what `load_copy` needs.
  struct program *(*load)(struct session *session, struct terms *terms, byte_vector *copy,
                          struct error *error);
  // Adds to what the run folder says of how the program is built and called.
  void (*describe)(struct session *session, struct run_setup *setup);
  // The program is about to start. It adds to the session's options and observer.
  void (*start)(struct session *session);
  // Each test and finding is in the run folder, and may now be written in the language's own form.
  // A resumed run is first given its earlier findings, with no tests.
  bool (*export_test)(struct session *session, uint32_t number, const struct test_record *test,
                      struct error *error);
  void (*export_finding)(struct session *session, const struct finding_record *finding,
                         const struct test_record *test);
  // The search is over. It may add to the run folder and to the result.
  bool (*finish)(struct session *session, struct run_result *result, struct error *error);
  // The run folder is complete. It tells the user of the result, in place of the session.
  enum exit_status (*conclude)(struct session *session, const struct run_result *result,
                               struct error *error);
  // This is called whatever has failed, even if `open` was not.
  void (*close)(struct session *session);

  // Loads what a run's `load` has copied, for a baseline's tests. It lasts until `close`.
  struct program *(*load_copy)(struct session *session, struct wire copy, struct terms *terms,
                               struct error *error);
  // These two give text as the language's users write it, for the caller to free. Without them a
  // symbol is shown as it is, and a value as in C. An array is cut short after `max_items` values.
  char *(*name_symbol)(const char *symbol);
  char *(*show_value)(const struct input_record *input, size_t max_items);

  // Does the work of `tine replay`.
  enum exit_status (*replay)(const struct settings *settings, const struct subject *subject,
                             struct terminal *messages, struct error *error);
  const char *without_replay; // what that command says instead, if there is no such function
};
