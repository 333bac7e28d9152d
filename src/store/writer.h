// Writes a run folder while the run goes on.
#pragma once
#include "base/error.h"
#include "store/records.h"

struct run_writer;

// Claims `path`, which must be missing or empty; for NULL, the first free tine-out-N of the working
// directory, at which it points tine-last. The writer borrows `setup`. A failure leaves nothing.
struct run_writer *run_writer_new(const char *path, const struct run_setup *setup,
                                  struct error *error);
// Goes on with a folder, which the caller has locked, from the checkpoint at which it had that many
// tests and findings. What came after that, and what a run writes at its end, is removed.
struct stored_run;
struct run_writer *run_writer_reopen(const struct stored_run *run, const struct run_setup *setup,
                                     uint32_t tests, uint32_t findings, struct error *error);
const char *run_writer_path(const struct run_writer *writer);
// Keeps what was added, even if the run was not finished.
void run_writer_free(struct run_writer *writer);

// Tests and findings are numbered from 1 in the order that they are added. A finding is added just
// after its test, so each can name the other's number.
bool run_writer_add_test(struct run_writer *writer, const struct test_record *test,
                         struct error *error);
bool run_writer_add_finding(struct run_writer *writer, const struct finding_record *finding,
                            struct error *error);
// Folds a cause under an earlier finding, which has that number.
void run_writer_fold(struct run_writer *writer, uint32_t number,
                     const struct finding_record *folded);
// Adds to the newest test.
void run_writer_describe_test(struct run_writer *writer, const struct driven_record *driven);
// Marks the newest finding as one that the baseline has too.
void run_writer_mark_known(struct run_writer *writer);
bool run_writer_is_known(const struct run_writer *writer, uint32_t number);
// Each of these two returns the new record's number.
uint32_t run_writer_add_place(struct run_writer *writer, const struct stack_entry *place);
uint32_t run_writer_add_call(struct run_writer *writer, struct call_record call);
// Replaces any earlier costs of that number.
void run_writer_set_costs(struct run_writer *writer, uint32_t number,
                          const struct cost_record *record);
void run_writer_add_tree_node(struct run_writer *writer, const struct tree_record *node);
void run_writer_add_progress(struct run_writer *writer, const struct run_totals *totals);
// Adds to what is kept under that name, or replaces it.
void run_writer_keep(struct run_writer *writer, enum kept kept, const byte_vector *bytes,
                     bool replaces);
// Ends a batch: what was added becomes visible to readers, and survives if Tine is killed. A
// failure in a function with no result to tell of it is reported by the next call that takes an
// error.
void run_writer_flush(struct run_writer *writer);
// The same, unless that would spend too much of the run waiting for the disk.
void run_writer_flush_if_due(struct run_writer *writer);
bool run_writer_check(const struct run_writer *writer, struct error *error);
// Completes run.db and writes summary.json.
bool run_writer_finish(struct run_writer *writer, const struct run_result *result,
                       struct error *error);
