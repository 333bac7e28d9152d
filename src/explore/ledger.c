#include "explore/ledger.h"

void ledger_free(struct ledger *ledger) {
  VECTOR_FREE(ledger->outbox);
  VECTOR_FREE(ledger->findings);
  map_free(&ledger->numbers);
  names_free(&ledger->names);
}

// A place is a line of a file or, without debug information, a function.
static uint64_t key_of(enum finding_kind kind, const struct place *place) {
  return digest_add_text((uint64_t)place->line << 8 | kind,
                         place->line ? place->file : place->function) |
         1;
}

uint32_t ledger_find(const struct ledger *ledger, enum finding_kind kind,
                     const struct place *place) {
  return (uint32_t)map_get(&ledger->numbers, key_of(kind, place));
}

void ledger_list(struct ledger *ledger, enum finding_kind kind, const struct place *place) {
  struct place kept = *place;
  kept.file = names_intern(&ledger->names, place->file);
  kept.directory = names_intern(&ledger->names, place->directory);
  kept.function = names_intern(&ledger->names, place->function);
  VECTOR_PUSH(ledger->findings, (struct listed_finding){kind, kept});
  map_put(&ledger->numbers, key_of(kind, place), ledger->findings.count);
}

bool ledger_is_suppressed(struct ledger *ledger, enum finding_kind kind,
                          const struct place *place) {
  const struct explore_observer *observer = ledger->observer;
  bool is_suppressed = observer && observer->suppressed(observer->context, kind, place);
  ledger->suppressed |= (finding_set)is_suppressed << kind;
  return is_suppressed;
}

static void send_test(struct ledger *ledger, const struct test_record *test,
                      const struct finding_record *finding) {
  struct finding_record earlier = {0};
  if (!finding && test->finding) {
    earlier.kind = ledger->findings.at[test->finding - 1].kind;
    earlier.place = ledger->findings.at[test->finding - 1].place;
    finding = &earlier;
  }
  parcel_put_test(&ledger->outbox, test, finding);
}

void ledger_add_test(struct ledger *ledger, struct test_record *test,
                     struct finding_record *finding) {
  const struct explore_observer *observer = ledger->observer;
  ledger->tests++;
  if (finding) {
    ledger_list(ledger, finding->kind, &finding->place);
    test->finding = (uint32_t)ledger->findings.count;
    finding->test = ledger->tests;
  }
  if (!ledger->writer) {
    send_test(ledger, test, finding);
    return;
  }
  ledger->failed =
      ledger->failed || !run_writer_add_test(ledger->writer, test, &ledger->error) ||
      (observer->test && !observer->test(observer->context, ledger->tests, test, &ledger->error)) ||
      (finding && !run_writer_add_finding(ledger->writer, finding, &ledger->error));
  if (finding && !ledger->failed)
    ledger->wants_stop |= observer->finding(observer->context, finding, test);
}

void ledger_adopt_test(struct ledger *ledger, struct test_record *test,
                       struct finding_record *finding) {
  test->finding = finding ? ledger_find(ledger, finding->kind, &finding->place) : 0;
  bool is_new = finding && finding->message && !test->finding &&
                !ledger_is_suppressed(ledger, finding->kind, &finding->place);
  ledger_add_test(ledger, test, is_new ? finding : NULL);
}

void ledger_say(struct ledger *ledger, const struct place *place, const char *text) {
  if (ledger->writer)
    ledger->observer->message(ledger->observer->context, place, text);
  else
    parcel_put_message(&ledger->outbox, place, text);
}
