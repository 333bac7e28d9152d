// Writes a run folder while the run goes on.
#pragma once
#include "base/error.h"
#include "store/records.h"

struct run_writer;

// Tests and findings are numbered from 1 in the order that they are added. A finding is added just
// after its test, so each can name the other's number.
bool run_writer_add_test(struct run_writer *writer, const struct test_record *test,
                         struct error *error);
bool run_writer_add_finding(struct run_writer *writer, const struct finding_record *finding,
                            struct error *error);
// Completes run.db and writes summary.json.
bool run_writer_finish(struct run_writer *writer, const struct run_result *result,
                       struct error *error);
