#include "explore/record/ledger.h"

#include "base/system/file.h"

#include <string.h>

struct place place_intern(struct names *names, struct place place) {
  place.file = names_intern(names, place.file);
  place.directory = names_intern(names, place.directory);
  place.function = names_intern(names, place.function);
  return place;
}

void ledger_free(struct ledger *ledger) {
  VECTOR_FREE(ledger->outbox);
  VECTOR_FREE(ledger->findings);
  VECTOR_FREE(ledger->folded);
  map_free(&ledger->numbers);
  map_free(&ledger->groups);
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

static uint64_t key_of_cause(enum finding_kind kind, const struct place *place, uint64_t key) {
  return digest_add(key_of(kind, place), key) | 1;
}

uint32_t ledger_find_cause(const struct ledger *ledger, enum finding_kind kind,
                           const struct place *place, uint64_t key) {
  if (!key)
    return ledger_find(ledger, kind, place);
  uint64_t number = map_get(&ledger->numbers, key_of_cause(kind, place, key));
  return (uint32_t)(number ? number : map_get(&ledger->numbers, key_of_cause(kind, place, 0)));
}

// Makes the finding's strings the ledger's own, and lets it be found as that number.
static struct listed_finding enter(struct ledger *ledger, struct listed_finding finding,
                                   uint32_t number) {
  struct cause_record *cause = &finding.cause;
  finding.place = place_intern(&ledger->names, finding.place);
  if (cause->key) {
    cause->fingerprint = names_intern(&ledger->names, cause->fingerprint);
    cause->note = (struct note){names_intern(&ledger->names, cause->note.text),
                                place_intern(&ledger->names, cause->note.place)};
  }
  if (number != FOLDED_ELSEWHERE || !ledger_find(ledger, finding.kind, &finding.place))
    map_put(&ledger->numbers, key_of(finding.kind, &finding.place), number);
  map_put(&ledger->numbers, key_of_cause(finding.kind, &finding.place, cause->key), number);
  return finding;
}

static struct listed_finding brief_of(const struct finding_record *finding) {
  return (struct listed_finding){finding->kind, finding->place, .cause = finding->cause};
}

void ledger_list(struct ledger *ledger, struct listed_finding finding) {
  VECTOR_PUSH(ledger->findings, enter(ledger, finding, (uint32_t)ledger->findings.count + 1));
  if (finding.cause.key) {
    uint64_t *group = map_slot(&ledger->groups, finding.cause.group | 1);
    *group = ((*group >> 32) + 1) << 32 | ledger->findings.count;
  }
}

void ledger_list_folded(struct ledger *ledger, const struct finding_record *folded,
                        uint32_t under) {
  bool is_here = key_of(folded->kind, &folded->place) ==
                 key_of(folded->kind, &ledger->findings.at[under - 1].place);
  VECTOR_PUSH(ledger->folded, enter(ledger, brief_of(folded), is_here ? under : FOLDED_ELSEWHERE));
}

static uint32_t last_of_group(const struct ledger *ledger, const struct finding_record *finding) {
  return (uint32_t)map_get(&ledger->groups, finding->cause.group | 1);
}

static void fold(struct ledger *ledger, const struct finding_record *finding, uint32_t under) {
  ledger_list_folded(ledger, finding, under);
  run_writer_fold(ledger->writer, under, finding);
}

// A cause that the baseline lacks is never hidden under a finding that it has.
static bool fold_if_due(struct ledger *ledger, const struct finding_record *finding,
                        const struct test_record *test) {
  const struct explore_observer *observer = ledger->observer;
  const struct cause_record *cause = &finding->cause;
  uint32_t under = ledger->writer && cause->key ? last_of_group(ledger, finding) : 0;
  if (!under || map_get(&ledger->groups, cause->group | 1) >> 32 < cause->room ||
      (!observer->claim(observer->context, finding, test) && ledger->findings.at[under - 1].known))
    return false;
  fold(ledger, finding, under);
  return true;
}

void ledger_adopt_folded(struct ledger *ledger, const struct finding_record *folded,
                         const struct finding_record *finding) {
  uint32_t under = last_of_group(ledger, finding);
  if (under && !ledger_find_cause(ledger, folded->kind, &folded->place, folded->cause.key))
    fold(ledger, folded, under);
}

bool ledger_is_suppressed(struct ledger *ledger, enum finding_kind kind,
                          const struct place *place) {
  const struct explore_observer *observer = ledger->observer;
  bool is_suppressed = observer && observer->suppressed(observer->context, kind, place);
  if (is_suppressed)
    finding_set_add(&ledger->suppressed, kind);
  return is_suppressed;
}

static void send_test(struct ledger *ledger, const struct test_record *test,
                      const struct finding_record *finding) {
  struct finding_record earlier = {0};
  if (!finding && test->finding) {
    earlier.kind = ledger->findings.at[test->finding - 1].kind;
    earlier.place = ledger->findings.at[test->finding - 1].place;
    earlier.cause = ledger->findings.at[test->finding - 1].cause;
    finding = &earlier;
  }
  outbox_put_test(&ledger->outbox, test, finding);
}

void ledger_add_test(struct ledger *ledger, struct test_record *test,
                     struct finding_record *finding) {
  const struct explore_observer *observer = ledger->observer;
  ledger->tests++;
  if (finding && fold_if_due(ledger, finding, test)) {
    test->finding = ledger_find_cause(ledger, finding->kind, &finding->place, finding->cause.key);
    finding = NULL;
  }
  if (test->finding == FOLDED_ELSEWHERE) {
    test->finding = 0;
    test->outcome = OUTCOME_PARTIAL;
  }
  if (finding) {
    ledger_list(ledger, brief_of(finding));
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
  if (!finding || ledger->failed)
    return;
  ledger->wants_stop |= observer->finding(observer->context, finding, test);
  VECTOR_LAST(ledger->findings).known = run_writer_is_known(ledger->writer, test->finding);
}

void ledger_adopt_test(struct ledger *ledger, struct test_record *test,
                       struct finding_record *finding) {
  test->finding =
      finding ? ledger_find_cause(ledger, finding->kind, &finding->place, finding->cause.key) : 0;
  bool is_new = finding && finding->message && !test->finding &&
                !ledger_is_suppressed(ledger, finding->kind, &finding->place);
  ledger_add_test(ledger, test, is_new ? finding : NULL);
}

void ledger_say(struct ledger *ledger, const struct place *place, const char *text) {
  if (ledger->writer)
    ledger->observer->message(ledger->observer->context, place, text);
  else
    outbox_put_message(&ledger->outbox, place, text);
}

void ledger_keep_query(struct ledger *ledger, const char *kind, const char *script) {
  if (!ledger->writer) {
    outbox_put_query(&ledger->outbox, kind, script);
    return;
  }
  char *folder = file_join(run_writer_path(ledger->writer), "queries"), *path = NULL;
  do { // an earlier session may have kept some
    free(path);
    path = xformat("%s/%s%06u.smt2", folder, kind, ++ledger->queries);
  } while (file_exists(path));
  ledger->failed = ledger->failed || !file_make_folder(folder, &ledger->error) ||
                   !file_write(path, script, strlen(script), &ledger->error);
  free(path);
  free(folder);
}
