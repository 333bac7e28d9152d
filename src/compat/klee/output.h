// KLEE's output folder, and the lines that go both there and to the screen.
#pragma once
#include "base/error.h"
#include "report/terminal.h"

#include <stdint.h>

struct klee_output {
  struct terminal *terminal;
  bool quiet_warnings;
  char *folder;                     // absolute
  FILE *info, *messages, *warnings; // NULL until they are opened
  bool failed;
  struct error cause; // of the first failure
};

// Makes `named`, or else the next klee-out-N beside the program with its link klee-last.
bool klee_output_claim(struct klee_output *output, const char *named, const char *program,
                       struct error *error);
// Starts info, messages.txt and warnings.txt.
void klee_output_open(struct klee_output *output);
// Takes the folder back to a checkpoint that had this many tests, and goes on with those files.
void klee_output_reopen(struct klee_output *output, uint32_t tests);
// False if anything could not be written. Closing twice does no harm.
bool klee_output_close(struct klee_output *output, struct error *error);

// Each prints a line that starts with "KLEE: ".
void klee_message(struct klee_output *output, enum style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void klee_warning(struct klee_output *output, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Adds to the file info.
void klee_info(struct klee_output *output, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void klee_output_write(struct klee_output *output, const char *name, const char *text);
// Makes KLEE's one log of the files that the run left in queries/.
void klee_output_join_queries(struct klee_output *output);
