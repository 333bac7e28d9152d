// Inputs as files: the seeds that a run starts from, its tests as raw files, and the folder through
// which it trades inputs with AFL++.
#pragma once
#include "command/command.h"

struct corpus {
  seed_vector *seeds;     // where they are added
  const char *raw_input;  // the name of the input that a raw file is, or NULL for all in turn
  bool is_fuzz_target;    // then a raw file also gives the input "size"
  uint64_t longest;       // of the raw inputs so far
  uint64_t max_length;    // of one that is imported; 0 for no limit
  const char *run_folder; // where raw tests go, or NULL if none are written
  const char *sync_folder;
  bool has_raw_seed;
  uint32_t exported;
  double import_due;
  struct map imported; // paths
  struct names names;
  VECTOR(void *) blocks; // that the seeds point into
};

// Reads --seeds, and joins --afl-sync. Free the corpus in any case.
bool corpus_open(struct corpus *corpus, const struct settings *settings, bool is_fuzz_target,
                 seed_vector *seeds, struct error *error);
void corpus_free(struct corpus *corpus);
// Adds the fuzzers' new inputs to the seeds, if it is time to look.
void corpus_import(struct corpus *corpus);
bool corpus_add_test(struct corpus *corpus, uint32_t number, const struct test_record *test,
                     struct error *error);
