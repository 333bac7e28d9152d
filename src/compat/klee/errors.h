// Tine's findings and lost paths, in the terms that scripts written for KLEE look for.
#pragma once
#include "store/records.h"

struct klee_error {
  const char *type; // as --exit-on-error-type names it
  char suffix[64];  // of its file, as in "ptr.err"
  char message[400];
  struct place place;
  const struct finding_record *finding; // NULL for a lost path
};

struct klee_error klee_error_of_finding(const struct finding_record *finding);
// False if the loss is no error to KLEE, as when a limit is reached.
bool klee_error_of_loss(const struct loss_record *loss, struct klee_error *error);
// The contents of its file, for the caller to free.
char *klee_error_text(const struct klee_error *error);

bool klee_error_type_exists(const char *name);
