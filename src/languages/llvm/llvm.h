// What a session keeps for a program in C or LLVM's bitcode.
#pragma once
#include "compat/test_comp/suite.h"
#include "exec/builtins/builtin.h"
#include "frontends/llvm/compiler/words.h"
#include "frontends/llvm/front.h"
#include "languages/llvm/driven.h"
#include "languages/llvm/proofs.h"
#include "session/session.h"

struct llvm_run {
  struct front_options front;
  struct pipeline pipeline;
  struct words included, machine_files, host_folders;
  struct driven_run driven;
  VECTOR(struct driver *) copies_drivers;
  struct suite suite;
  struct proofs proofs;
  bool has_idle_main; // its fuzz target is explored instead
};

// builtins.c

extern const struct builtin llvm_builtins[];

// load.c

bool llvm_open(struct session *session, struct error *error);
struct program *llvm_load(struct session *session, struct terms *terms, byte_vector *copy,
                          struct error *error);
struct program *llvm_load_copy(struct session *session, struct wire copy, struct terms *terms,
                               struct error *error);
void llvm_list_files(const struct settings *settings, string_vector *files, struct names *names);

// replay.c

enum exit_status llvm_replay(const struct settings *settings, const struct subject *subject,
                             struct terminal *messages, struct error *error);
