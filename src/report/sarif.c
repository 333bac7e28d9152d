#include "report/sarif.h"

#include "base/text.h"
#include "report/diagnostic.h"
#include "report/kinds.h"
#include "report/stack.h"
#include "store/files/summary.h"
#include "store/gate/baseline.h"
#include "store/sources/module_place.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { PROPERTIES_FORMAT = 1, MAX_FRAMES = 100 };

static const char SCHEMA[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
static const char ROOT[] = "%SRCROOT%";

// In a message, braces mark a placeholder and [text](target) is a link.
static json_t *message_of(const char *words) {
  char *visible = text_escape(words, strlen(words));
  bool has_link = strstr(visible, "](") != NULL;
  byte_vector text = {0};
  for (const char *at = visible; *at; at++) {
    if (strchr("{}", *at))
      text_append(&text, at, 1);
    else if (has_link && strchr("[]\\", *at))
      text_append(&text, "\\", 1);
    text_append(&text, at, 1);
  }
  json_t *message = json_pack("{ss}", "text", text.count ? (const char *)text.at : "");
  VECTOR_FREE(text);
  free(visible);
  return message;
}

static json_t *uri_of(const char *path, bool is_folder) {
  byte_vector text = {0};
  text_append_format(&text, "%s", *path == '/' ? "file://" : "");
  for (const unsigned char *at = (const unsigned char *)path; *at; at++)
    text_append_format(&text, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
  text_append(&text, "/", is_folder && VECTOR_LAST(text) != '/');
  json_t *uri = json_string((const char *)text.at);
  VECTOR_FREE(text);
  return uri;
}

static json_t *artifact_of(struct report *report, const char *file, const char *directory) {
  char *path = place_path("", report_short_path(report, report_path(report, file, directory)));
  json_t *artifact =
      json_pack("{so ss*}", "uri", uri_of(path, false), "uriBaseId", *path == '/' ? NULL : ROOT);
  free(path);
  return artifact;
}

// The compiler counts columns in bytes.
static int characters_in(const char *line, size_t bytes) {
  int count = 0;
  for (size_t i = 0; i < bytes && line[i]; i++)
    count += (line[i] & 0xC0) != 0x80;
  return count;
}

static json_t *place_name(const struct place *place) {
  char *text = diagnostic_place(place);
  json_t *name = summary_string(text);
  free(text);
  return name;
}

// Without `line`, the text of the place's line, no column is given.
static json_t *location_of(struct report *report, const struct place *place, const char *line) {
  json_t *location = json_object(), *region = NULL;
  json_t *address = NULL;
  if (file_is_module(place->file))
    address = json_pack("{sI ss so}", "absoluteAddress", (json_int_t)place->line, "kind",
                        "instruction", "fullyQualifiedName", place_name(place));
  else if (place->line)
    region = json_pack("{sI}", "startLine", (json_int_t)place->line);
  if (region && place->column && *line)
    json_object_set_new(region, "startColumn",
                        json_integer(1 + characters_in(line, place->column - 1)));
  if (*place->file)
    json_object_set_new(location, "physicalLocation",
                        json_pack("{so sO* so*}", "artifactLocation",
                                  artifact_of(report, place->file, place->directory), "region",
                                  region, "address", address));
  if (*place->function)
    json_object_set_new(
        location, "logicalLocations",
        json_pack("[{so ss}]", "name", summary_string(place->function), "kind", "function"));
  json_decref(region);
  return location;
}

// Code scanning refuses a result that is in no file, so that one is put in the first input.
static json_t *primary_location(struct report *report, const struct stored_finding *finding) {
  json_t *location = location_of(report, &finding->record.place, finding->source);
  const string_vector *inputs = &report->run->setup.inputs;
  if (!*finding->record.place.file && inputs->count)
    json_object_set_new(
        location, "physicalLocation",
        json_pack("{so}", "artifactLocation", artifact_of(report, inputs->at[0], "")));
  return location;
}

static json_t *frame_location(struct report *report, const struct folded_frame *frame) {
  struct place place = frame->entry->place;
  if (frame->entry->in_runtime)
    place.file = "";
  json_t *location = location_of(report, &place, "");
  char *label = frame->times > 1 ? xformat("%s (%zu times)", place.function, frame->times)
                                 : xstrdup(place.function);
  json_object_set_new(location, "message", message_of(label));
  free(label);
  return location;
}

// Code scanning shows no stacks, so the calls are given as a flow too, from main inwards.
static void add_stack(struct report *report, const struct finding_record *finding, json_t *result) {
  struct folded_stack stack = stack_fold(finding, MAX_FRAMES);
  json_t *frames = json_array(), *steps = json_array();
  VECTOR_EACH (frame, stack.frames) {
    json_t *step = json_pack("{so}", "location", frame_location(report, frame));
    if (!frame->entry->in_runtime && *frame->entry->place.file)
      json_array_insert(steps, 0, step);
    json_array_append_new(frames, step);
  }
  if (json_array_size(frames))
    json_object_set_new(result, "stacks", json_pack("[{sO}]", "frames", frames));
  if (json_array_size(steps) > 1)
    json_object_set_new(result, "codeFlows",
                        json_pack("[{s[{sO}]}]", "threadFlows", "locations", steps));
  json_decref(frames);
  json_decref(steps);
  VECTOR_FREE(stack.frames);
}

static json_t *related_locations(struct report *report, const struct finding_record *finding) {
  json_t *locations = finding->note_count ? json_array() : NULL;
  for (size_t i = 0; i < finding->note_count; i++) {
    json_t *location = location_of(report, &finding->notes[i].place, "");
    json_object_set_new(location, "id", json_integer((json_int_t)i + 1));
    json_object_set_new(location, "message", message_of(finding->notes[i].text));
    json_array_append_new(locations, location);
  }
  return locations;
}

// A hash of the text, which is freed, and a count that tells copies of a line apart.
static json_t *counted_hash(char *text, struct map *seen) {
  uint64_t hash = XXH64(text, strlen(text), 0);
  free(text);
  return json_sprintf("%016" PRIx64 ":%" PRIu64, hash, ++*map_slot(seen, hash | 1));
}

// The second version has all that --baseline matches by, and the first only what is on the line.
static json_t *fingerprints_of(struct report *report, const struct stored_finding *finding,
                               struct map *seen) {
  const struct finding_record *record = &finding->record;
  const char *path = report_path(report, record->place.file, record->place.directory);
  char *line = baseline_fingerprint(record, finding->source);
  char *whole =
      xformat("%s\n%s\n%s", line, *record->place.file ? report_short_path(report, path) : "",
              record->cause.key ? record->cause.fingerprint : "");
  return json_pack("{so so}", "tineFinding/v1", counted_hash(line, seen), "tineFinding/v2",
                   counted_hash(whole, seen));
}

static const char *level_of(const struct finding_record *finding) {
  const char *level = finding_kind_severity_row(finding->kind)->level;
  return finding->conditional && strcmp(level, "error") == 0 ? "warning" : level;
}

static json_t *result_properties(const struct report *report,
                                 const struct finding_record *finding) {
  if (!finding->test)
    return json_pack("{ss}", "severity", finding_kind_severity_row(finding->kind)->name);
  char *test = test_file_name(report->run->setup.flat, finding->test);
  char *command = report_replay_command(report, finding->test);
  json_t *properties =
      json_pack("{ss ss so*}", "severity", finding_kind_severity_row(finding->kind)->name, "test",
                test, "replay", command ? summary_string(command) : NULL);
  free(test);
  free(command);
  return properties;
}

// The rules are the kinds that the run's front end has, in order.
static int rule_index(const struct report *report, enum finding_kind kind) {
  int index = 0;
  FINDING_SET_EACH (other, report->kinds)
    index += other < kind;
  return index;
}

static json_t *result_of(struct report *report, const struct stored_finding *finding,
                         struct map *fingerprints) {
  const struct finding_record *record = &finding->record;
  const char *state = finding->known ? "unchanged" : report->run->setup.baseline ? "new" : NULL;
  json_t *result = json_pack(
      "{ss si ss so s[o] so* so ss* so}", "ruleId", finding_kind_name(record->kind), "ruleIndex",
      rule_index(report, record->kind), "level", level_of(record), "message",
      message_of(*record->message ? record->message : kind_describe(record->kind).meaning),
      "locations", primary_location(report, finding), "relatedLocations",
      related_locations(report, record), "partialFingerprints",
      fingerprints_of(report, finding, fingerprints), "baselineState", state, "properties",
      result_properties(report, record));
  add_stack(report, record, result);
  return result;
}

static json_t *rule_of(enum finding_kind kind) {
  struct kind_description about = kind_describe(kind);
  const struct severity_row *severity = finding_kind_severity_row(kind);
  // Code scanning reads the score only of a rule that is tagged as security.
  json_t *tags = json_pack("[ss]", "correctness", "security");
  if (about.weakness)
    json_array_append_new(tags, json_sprintf("external/cwe/cwe-%03u", about.weakness));
  json_t *help = json_sprintf("%s The run's folder has a test that reaches it: 'tine show' prints "
                              "its input, and 'tine replay' runs it natively.",
                              about.meaning);
  return json_pack("{ss s{ss} s{ss} s{so} s{ss} s{so ss}}", "id", finding_kind_name(kind),
                   "shortDescription", "text", about.title, "fullDescription", "text",
                   about.meaning, "help", "text", help, "defaultConfiguration", "level",
                   severity->level, "properties", "tags", tags, "security-severity",
                   severity->score);
}

static json_t *notification_of(struct report *report, const struct loss_record *loss) {
  char *text = xformat("Not every path was explored: %s%s%s.", loss_reason_meaning(loss->reason),
                       *loss->detail ? ": " : "", loss->detail);
  json_t *locations =
      *loss->place.file ? json_pack("[o]", location_of(report, &loss->place, "")) : NULL;
  json_t *notification =
      json_pack("{s{ss} ss so so*}", "descriptor", "id", loss_reason_name(loss->reason), "level",
                "warning", "message", message_of(text), "locations", locations);
  free(text);
  return notification;
}

static json_t *invocation_of(struct report *report) {
  const struct stored_run *run = report->run;
  json_t *notifications = json_array();
  if (!run->finished)
    json_array_append_new(notifications,
                          json_pack("{ss so}", "level", "error", "message",
                                    message_of("The run is still going, or was killed.")));
  for (size_t i = 0; i < run->result.loss_count; i++)
    json_array_append_new(notifications, notification_of(report, &run->result.losses[i]));
  return json_pack("{sb so}", "executionSuccessful", run->finished, "toolExecutionNotifications",
                   notifications);
}

json_t *sarif_log(struct report *report) {
  json_t *rules = json_array(), *results = json_array();
  FINDING_SET_EACH (kind, report->kinds)
    json_array_append_new(rules, rule_of(kind));
  struct map fingerprints = {0};
  VECTOR_EACH (finding, report->run->findings)
    json_array_append_new(results, result_of(report, finding, &fingerprints));
  VECTOR_EACH (each, report->unmatched.list) {
    // Code scanning closes an alert only if its result is left out.
    if (each->is_fixed && !report->lists_fixed)
      continue;
    json_t *result = result_of(report, &each->finding, &fingerprints);
    if (each->is_fixed)
      json_object_set_new(result, "baselineState", json_string("absent"));
    json_array_append_new(results, result);
  }
  map_free(&fingerprints);
  json_t *driver =
      json_pack("{ss ss so}", "name", "Tine", "semanticVersion", report->version, "rules", rules);
  json_t *run =
      json_pack("{s{so} s[o] s{s{so}} ss so s{si ss}}", "tool", "driver", driver, "invocations",
                invocation_of(report), "originalUriBaseIds", ROOT, "uri",
                uri_of(report->root, true), "columnKind", "unicodeCodePoints", "results", results,
                "properties", "format", PROPERTIES_FORMAT, "verdict", report_verdict(report));
  return json_pack("{ss ss s[o]}", "$schema", SCHEMA, "version", "2.1.0", "runs", run);
}
