// Where tests and findings go: to the run folder or, from a worker, to its coordinator.
#pragma once
#include "base/names.h"
#include "base/wire.h"
#include "explore/explore.h"

// In place of a finding's number, for a cause that is folded under one on another line. A test that
// reaches it predicts nothing.
#define FOLDED_ELSEWHERE (UINT32_MAX - 3)

struct stored_run;

struct ledger {
  const struct explore_observer *observer;
  struct run_writer *writer;        // NULL in a worker
  byte_vector outbox;               // a worker's tests and messages, for its next report; else the
                                    // findings that came after a stop, for the next session
  const struct stored_run *adopted; // NULL, or the run whose checkpoint is being read
  uint32_t tests, queries;
  VECTOR(struct listed_finding) findings; // a worker numbers them in its own way
  VECTOR(struct listed_finding) folded;   // none in a worker
  struct map numbers;                     // by kind and place, and by those and a cause
  struct map groups; // how many findings each group of causes has, and the last one's number
  struct names names;
  finding_set suppressed; // the kinds that were silenced somewhere
  bool wants_stop, failed;
  struct error error; // why it failed
};

struct place place_intern(struct names *names, struct place place);

void ledger_free(struct ledger *ledger);
// 0 if there is no such finding yet.
uint32_t ledger_find(const struct ledger *ledger, enum finding_kind kind,
                     const struct place *place);
// The same for one cause there.
uint32_t ledger_find_cause(const struct ledger *ledger, enum finding_kind kind,
                           const struct place *place, uint64_t key);
// Each notes what is in the folder already.
void ledger_list(struct ledger *ledger, struct listed_finding finding);
void ledger_list_folded(struct ledger *ledger, const struct finding_record *folded, uint32_t under);
// Takes over a cause that another run has folded under `finding`, which has been adopted.
void ledger_adopt_folded(struct ledger *ledger, const struct finding_record *folded,
                         const struct finding_record *finding);
bool ledger_is_suppressed(struct ledger *ledger, enum finding_kind kind, const struct place *place);
// `finding` is NULL, or a new one that this is the test of; it gets both numbers. If its
// group of causes is full, it is folded instead.
void ledger_add_test(struct ledger *ledger, struct test_record *test,
                     struct finding_record *finding);
// The same for a test of another worker or run, whose finding may be here already. That is given
// for any test of it, but has a message only for its own.
void ledger_adopt_test(struct ledger *ledger, struct test_record *test,
                       struct finding_record *finding);
void ledger_say(struct ledger *ledger, const struct place *place, const char *text);
// Writes it to the next free file queries/KINDNNNNNN.smt2.
void ledger_keep_query(struct ledger *ledger, const char *kind, const char *script);

// outbox.c

void place_put(byte_vector *out, const struct place *place);
struct place place_get(struct wire *wire);
void cause_put(byte_vector *out, const struct cause_record *cause);
struct cause_record cause_get(struct wire *wire);
void outbox_put_test(byte_vector *out, const struct test_record *test,
                     const struct finding_record *finding);
void outbox_put_message(byte_vector *out, const struct place *place, const char *text);
void outbox_put_query(byte_vector *out, const char *kind, const char *script);
// Adopts all that a worker's outbox held, and appends the number that each test gets. False if
// it is damaged.
bool outbox_adopt(struct ledger *ledger, struct wire outbox, u32_vector *numbers);
