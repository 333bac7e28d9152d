// Writes a run folder while the run goes on.
#pragma once
#include "base/error.h"
#include "store/records.h"

struct run_writer;

// Claims `path`, which must be missing or empty; for NULL, the first free tine-out-N of the working
// directory, at which it points tine-last. The writer borrows `setup`. A failure leaves nothing.
struct run_writer *run_writer_new(const char *path, const struct run_setup *setup,
                                  struct error *error);
const char *run_writer_path(const struct run_writer *writer);
// Keeps what was added, even if the run was not finished.
void run_writer_free(struct run_writer *writer);

// Tests and findings are numbered from 1 in the order that they are added. A finding is added just
// after its test, so each can name the other's number.
bool run_writer_add_test(struct run_writer *writer, const struct test_record *test,
                         struct error *error);
bool run_writer_add_finding(struct run_writer *writer, const struct finding_record *finding,
                            struct error *error);
// Marks the newest finding as one that the baseline has too.
void run_writer_mark_known(struct run_writer *writer);
// Ends a batch: what was added becomes visible to readers, and survives if Tine is killed. A
// failure here or in marking is reported by the next call that takes an error.
void run_writer_flush(struct run_writer *writer);
// Completes run.db and writes summary.json.
bool run_writer_finish(struct run_writer *writer, const struct run_result *result,
                       struct error *error);
