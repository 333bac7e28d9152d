// Tests, findings and messages on their way from a worker to its coordinator.
#include "explore/record/ledger.h"
#include "ir/snapshot.h"
#include "store/reader.h"

#include <string.h>

enum outbox_entry {
  OUTBOX_MESSAGE,
  OUTBOX_PLACED_MESSAGE,
  OUTBOX_TEST,
  OUTBOX_FINDING,
  OUTBOX_FINDING_AND_CAUSE,
  OUTBOX_QUERY
};

void place_put(byte_vector *out, const struct place *place) {
  wire_put_text(out, place->file);
  wire_put_text(out, place->directory);
  wire_put_text(out, place->function);
  wire_put(out, place->line);
  wire_put(out, place->column);
}

struct place place_get(struct wire *wire) {
  struct place place = {.file = wire_get_text(wire)};
  place.directory = wire_get_text(wire);
  place.function = wire_get_text(wire);
  place.line = (uint32_t)wire_get(wire);
  place.column = (uint32_t)wire_get(wire);
  return place;
}

void cause_put(byte_vector *out, const struct cause_record *cause) {
  wire_put(out, cause->key);
  if (!cause->key)
    return;
  wire_put(out, cause->group);
  wire_put(out, cause->room);
  wire_put_text(out, cause->fingerprint);
  wire_put_text(out, cause->note.text);
  place_put(out, &cause->note.place);
}

struct cause_record cause_get(struct wire *wire) {
  struct cause_record cause = {.key = wire_get(wire)};
  if (!cause.key)
    return cause;
  cause.group = wire_get(wire);
  cause.room = (uint32_t)wire_get(wire);
  cause.fingerprint = wire_get_text(wire);
  cause.note.text = wire_get_text(wire);
  cause.note.place = place_get(wire);
  return cause;
}

void outbox_put_message(byte_vector *out, const struct place *place, const char *text) {
  wire_put(out, place ? OUTBOX_PLACED_MESSAGE : OUTBOX_MESSAGE);
  if (place)
    place_put(out, place);
  wire_put_text(out, text);
}

void outbox_put_query(byte_vector *out, const char *kind, const char *script) {
  wire_put(out, OUTBOX_QUERY);
  wire_put(out, strcmp(kind, "query") == 0);
  wire_put_text(out, script);
}

static void put_snapshot(byte_vector *out, const struct snapshot *snapshot) {
  wire_put(out, snapshot->objects.count);
  VECTOR_EACH (object, snapshot->objects) {
    wire_put(out, object->is_heap | object->is_dead << 1);
    wire_put_bytes(out, object->bytes, object->size);
    wire_put_bytes(out, object->is_known, object->size);
    wire_put(out, object->pointers.count);
    MAP_EACH (entry, object->pointers) {
      wire_put(out, entry->key);
      wire_put(out, entry->value);
    }
  }
  wire_put(out, snapshot->pointers.count);
  VECTOR_EACH (pointer, snapshot->pointers) {
    wire_put(out, pointer->object);
    wire_put(out, (uint64_t)pointer->offset);
  }
}

static void *copy_of(struct wire bytes) {
  return memcpy(xmalloc(wire_left(&bytes) + 1), bytes.at, wire_left(&bytes));
}

static void check_snapshot(struct wire *wire, const struct snapshot *snapshot) {
  VECTOR_EACH (object, snapshot->objects)
    MAP_EACH (entry, object->pointers)
      if (entry->value > snapshot->pointers.count)
        wire_fail(wire);
  VECTOR_EACH (pointer, snapshot->pointers)
    if (pointer->object >= snapshot->objects.count)
      wire_fail(wire);
}

static void get_snapshot(struct wire *wire, struct snapshot *snapshot) {
  for (size_t count = wire_get_count(wire); count--;) {
    uint64_t flags = wire_get(wire);
    struct wire bytes = wire_get_bytes(wire), known = wire_get_bytes(wire);
    if (wire_left(&known) != wire_left(&bytes))
      wire_fail(wire);
    struct snapshot_object object = {wire_left(&bytes), flags & 1,      flags & 2,
                                     copy_of(bytes),    copy_of(known), {0}};
    for (size_t pointers = wire_get_count(wire); pointers--;) {
      uint64_t *number = map_slot(&object.pointers, max_u64(wire_get(wire), 1));
      *number = wire_get(wire);
    }
    VECTOR_PUSH(snapshot->objects, object);
  }
  for (size_t count = wire_get_count(wire); count--;) {
    uint32_t object = (uint32_t)wire_get(wire);
    VECTOR_PUSH(snapshot->pointers, (struct snapshot_pointer){object, (int64_t)wire_get(wire)});
  }
  check_snapshot(wire, snapshot);
}

static void put_finding(byte_vector *out, const struct finding_record *finding) {
  finding_kind_put(out, finding->kind);
  place_put(out, &finding->place);
  wire_put_text(out, finding->message);
  wire_put_text(out, finding->unconfirmable);
  wire_put(out, finding->conditional);
  wire_put(out, finding->stack_count);
  for (size_t i = 0; i < finding->stack_count; i++) {
    place_put(out, &finding->stack[i].place);
    wire_put(out, finding->stack[i].in_runtime);
  }
  wire_put(out, finding->note_count);
  for (size_t i = 0; i < finding->note_count; i++) {
    place_put(out, &finding->notes[i].place);
    wire_put_text(out, finding->notes[i].text);
  }
}

// Its stack and its notes are for the caller to free.
static struct finding_record get_finding(struct wire *wire) {
  struct finding_record finding = {.kind = finding_kind_get(wire)};
  finding.place = place_get(wire);
  finding.message = wire_get_optional(wire);
  finding.unconfirmable = wire_get_optional(wire);
  finding.conditional = wire_get(wire);
  finding.stack_count = wire_get_count(wire);
  struct stack_entry *stack = xcalloc(finding.stack_count + 1, sizeof *stack);
  for (size_t i = 0; i < finding.stack_count; i++) {
    stack[i].place = place_get(wire);
    stack[i].in_runtime = wire_get(wire);
  }
  finding.note_count = wire_get_count(wire);
  struct note *notes = xcalloc(finding.note_count + 1, sizeof *notes);
  for (size_t i = 0; i < finding.note_count; i++) {
    notes[i].place = place_get(wire);
    notes[i].text = wire_get_text(wire);
  }
  finding.stack = stack;
  finding.notes = notes;
  return finding;
}

void outbox_put_test(byte_vector *out, const struct test_record *test,
                     const struct finding_record *finding) {
  wire_put(out, finding ? OUTBOX_FINDING_AND_CAUSE : OUTBOX_TEST);
  if (finding) {
    put_finding(out, finding);
    cause_put(out, &finding->cause);
  }
  wire_put(out, test->outcome);
  wire_put(out, (uint8_t)test->exit_status);
  wire_put_text(out, test->unpredictable);
  wire_put_bytes(out, test->standard_output.at, test->standard_output.count);
  wire_put_bytes(out, test->standard_error.at, test->standard_error.count);
  wire_put_bytes(out, test->script.at, test->script.count);
  wire_put(out, test->failed_allocation_count);
  for (size_t i = 0; i < test->failed_allocation_count; i++)
    wire_put(out, test->failed_allocations[i]);
  wire_put(out, test->input_count);
  for (size_t i = 0; i < test->input_count; i++) {
    wire_put_text(out, test->inputs[i].name);
    wire_put_text(out, test->inputs[i].layout);
    wire_put_bytes(out, test->inputs[i].bytes.at, test->inputs[i].bytes.count);
  }
  put_snapshot(out, test->snapshot);
}

static struct bytes get_bytes(struct wire *wire) {
  struct wire bytes = wire_get_bytes(wire);
  return (struct bytes){bytes.at, wire_left(&bytes)};
}

static void adopt_test(struct ledger *ledger, struct wire *wire, struct finding_record *finding) {
  struct snapshot snapshot = {0};
  u32_vector failures = {0};
  VECTOR(struct input_record) inputs = {0};
  struct test_record test = {.outcome = wire_get_below(wire, OUTCOME_PARTIAL + 1),
                             .snapshot = &snapshot};
  test.exit_status = (int)wire_get(wire);
  test.unpredictable = wire_get_optional(wire);
  test.standard_output = get_bytes(wire);
  test.standard_error = get_bytes(wire);
  test.script = get_bytes(wire);
  for (size_t count = wire_get_count(wire); count--;)
    VECTOR_PUSH(failures, (uint32_t)wire_get(wire));
  for (size_t count = wire_get_count(wire); count--;) {
    struct input_record input = {.name = wire_get_text(wire)};
    input.layout = wire_get_text(wire);
    input.bytes = get_bytes(wire);
    VECTOR_PUSH(inputs, input);
  }
  get_snapshot(wire, &snapshot);
  test.failed_allocations = failures.at;
  test.failed_allocation_count = failures.count;
  test.inputs = inputs.at;
  test.input_count = inputs.count;
  if (!wire->failed)
    ledger_adopt_test(ledger, &test, finding);
  snapshot_free(&snapshot);
  VECTOR_FREE(failures);
  VECTOR_FREE(inputs);
}

static void relocate_finding(const struct stored_run *run, struct finding_record *finding) {
  stored_run_relocate(run, &finding->place);
  for (size_t i = 0; i < finding->stack_count; i++)
    stored_run_relocate(run, (struct place *)&finding->stack[i].place);
  for (size_t i = 0; i < finding->note_count; i++)
    stored_run_relocate(run, (struct place *)&finding->notes[i].place);
  if (finding->cause.key)
    stored_run_relocate(run, &finding->cause.note.place);
}

bool outbox_adopt(struct ledger *ledger, struct wire outbox, u32_vector *numbers) {
  while (wire_left(&outbox)) {
    enum outbox_entry entry = wire_get_below(&outbox, OUTBOX_QUERY + 1);
    if (entry == OUTBOX_QUERY) {
      const char *kind = wire_get(&outbox) ? "query" : "disagreement";
      ledger_keep_query(ledger, kind, wire_get_text(&outbox));
      continue;
    }
    if (entry <= OUTBOX_PLACED_MESSAGE) {
      struct place place = entry == OUTBOX_PLACED_MESSAGE ? place_get(&outbox) : (struct place){0};
      ledger_say(ledger, place.file ? &place : NULL, wire_get_text(&outbox));
      continue;
    }
    struct finding_record finding =
        entry >= OUTBOX_FINDING ? get_finding(&outbox) : (struct finding_record){0};
    if (entry == OUTBOX_FINDING_AND_CAUSE)
      finding.cause = cause_get(&outbox);
    if (entry >= OUTBOX_FINDING)
      relocate_finding(ledger->adopted, &finding);
    adopt_test(ledger, &outbox, entry >= OUTBOX_FINDING ? &finding : NULL);
    VECTOR_PUSH(*numbers, ledger->tests);
    free((void *)finding.stack);
    free((void *)finding.notes);
  }
  return !outbox.failed;
}
