// tine invariants: loads a function with its generated driver, and prints what holds of it.

#include "explore/invariants/invariants.h"
#include "base/system/clock.h"
#include "base/text.h"
#include "command/machine.h"
#include "command/signals.h"
#include "frontends/llvm/front.h"
#include "ir/growth.h"
#include "session/session.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

enum { JSON_FORMAT = 1 };

static const char *const certainty_names[] = {
#define X(NAME, name) name,
    CERTAINTIES(X)
#undef X
};

static bool has_sized_input(const struct driver *driver) {
  VECTOR_EACH (slot, driver->slots)
    if (slot->kind == SLOT_LENGTH || (slot->kind >= SLOT_STRING && slot->kind <= SLOT_FIXED))
      return true;
  return false;
}

// The reasons for which a condition may be only bounded.
static string_vector list_bounds(const struct driver *driver, const struct invariants *found,
                                 struct names *names) {
  string_vector bounds = {0};
  if (has_sized_input(driver))
    VECTOR_PUSH(bounds, "strings and arrays have only the sizes that the driver gives them");
  if (found->unexplored)
    VECTOR_PUSH(bounds, found->unexplored);
  if (found->unproved)
    VECTOR_PUSH(bounds, names_adopt(names, xformat("induction failed: %s", found->unproved)));
  return bounds;
}

static bool starts_group(const struct invariants *found, const struct invariant *invariant) {
  return invariant == found->all.at || invariant[-1].kind != invariant->kind ||
         invariant[-1].place.line != invariant->place.line ||
         invariant[-1].place.column != invariant->place.column;
}

static json_t *json_text(const char *text) {
  char *escaped = text_escape(text, strlen(text));
  json_t *string = json_string(escaped);
  free(escaped);
  return string;
}

static json_t *json_texts(const string_vector *texts) {
  json_t *array = json_array();
  VECTOR_EACH (text, *texts)
    json_array_append_new(array, json_text(*text));
  return array;
}

static void print_json(struct terminal *output, const struct driver *driver,
                       const struct invariants *found, const string_vector *bounds) {
  json_t *lists[] = {json_array(), json_array(), json_array()}, *list = NULL;
  VECTOR_EACH (invariant, found->all) {
    if (invariant->kind != INVARIANT_OF_LOOP)
      list = lists[invariant->kind];
    else if (starts_group(found, invariant))
      json_array_append_new(lists[INVARIANT_OF_LOOP],
                            json_pack("{so si si so}", "file", json_text(invariant->place.file),
                                      "line", (int)invariant->place.line, "column",
                                      (int)invariant->place.column, "invariants",
                                      list = json_array()));
    json_array_append_new(list,
                          json_pack("{so sb ss}", "expression", json_text(invariant->expression),
                                    "proved", invariant->certainty != CERTAINTY_BOUNDED, "status",
                                    certainty_names[invariant->certainty]));
  }
  json_t *root =
      json_pack("{si so sI sI so so so so so}", "format", JSON_FORMAT, "function",
                json_text(driver->signature.name), "paths", (json_int_t)found->paths, "returns",
                (json_int_t)found->returns, "preconditions", lists[INVARIANT_PRECONDITION],
                "postconditions", lists[INVARIANT_POSTCONDITION], "loops", lists[INVARIANT_OF_LOOP],
                "bounds", json_texts(bounds), "assumptions", json_texts(&driver->assumptions));
  json_dumpf(root, stdout, JSON_INDENT(2));
  terminal_end_line(output);
  json_decref(root);
}

static void print_list(struct terminal *output, const char *title, const string_vector *texts) {
  if (texts->count)
    terminal_line(output, STYLE_PLAIN, "  %s:", title);
  VECTOR_EACH (text, *texts)
    terminal_line(output, STYLE_PLAIN, "    %s", *text);
}

static void print_text(struct terminal *output, const struct driver *driver,
                       const struct invariants *found, const string_vector *bounds) {
  static const char *const words[] = {[CERTAINTY_BOUNDED] = "only within the bounds",
                                      [CERTAINTY_INDUCTION] = "proved by induction",
                                      [CERTAINTY_ALL_PATHS] = "proved on all paths"};
  size_t width = 0, proved = 0;
  VECTOR_EACH (invariant, found->all)
    width = max_u64(width, strlen(invariant->expression));
  VECTOR_EACH (invariant, found->all) {
    bool is_proved = invariant->certainty != CERTAINTY_BOUNDED;
    if (starts_group(found, invariant) && invariant->kind == INVARIANT_OF_LOOP)
      terminal_line(output, STYLE_STRONG, "invariants of the loop at %s:%u:", invariant->place.file,
                    invariant->place.line);
    else if (starts_group(found, invariant))
      terminal_line(output, STYLE_STRONG, "%s of %s:",
                    invariant->kind == INVARIANT_PRECONDITION ? "preconditions" : "postconditions",
                    driver->signature.name);
    terminal_print(output, STYLE_PLAIN, "  %-*s  ", (int)width, invariant->expression);
    terminal_line(output, is_proved ? STYLE_GOOD : STYLE_CAUTION, "%s",
                  words[invariant->certainty]);
    proved += is_proved;
  }
  terminal_line(output, STYLE_STRONG,
                "%zu proved and %zu within the bounds, from %" PRIu64 " path%s, of which %" PRIu64
                " returned without a fault",
                proved, found->all.count - proved, found->paths, found->paths == 1 ? "" : "s",
                found->returns);
  if (proved < found->all.count || !proved)
    print_list(output, "bounds", bounds);
  print_list(output, "assumptions", &driver->assumptions);
}

static struct program *load(const struct settings *settings, struct driver *driver,
                            struct terms *terms, const atomic_int *stop, struct error *error) {
  char *include = machine_resource("include"), *runtime = machine_resource("runtime");
  static const struct pipeline no_passes;
  struct front_options options = {.task = TASK_NEVER,
                                  .inputs = settings->operands,
                                  .compiler_flags = settings->compiler_flags,
                                  .compiler = machine_compiler(),
                                  .include_folder = include,
                                  .runtime_folder = runtime,
                                  .driver = driver,
                                  .pipeline = &no_passes,
                                  .stop = stop};
  signals_suspect(options.inputs);
  struct program *program = front_load(&options, terms, error);
  if (program)
    program_complete(program, NULL);
  signals_suspect((string_vector){0});
  free(include);
  free(runtime);
  return program;
}

static void infer(const struct settings *settings, struct program *program, struct driver *driver,
                  const atomic_int *stop) {
  struct explore_options options = settings->explore;
  options.solver.stop = stop;
  options.arguments = (string_vector){.at = settings->operands.at, .count = 1};
  struct invariants found = {0};
  invariants_find(&(struct invariant_request){program, &options, &driver->types, driver->arguments,
                                              driver->signature.type->target,
                                              has_sized_input(driver)},
                  &found);
  string_vector bounds = list_bounds(driver, &found, &program->names);
  if (*stop)
    VECTOR_PUSH(bounds, "it was stopped, so conditions may be missing");
  struct terminal output = terminal_open(stdout);
  (settings->as_json ? print_json : print_text)(&output, driver, &found, &bounds);
  VECTOR_FREE(bounds);
  invariants_free(&found);
}

enum exit_status command_invariants(const struct settings *settings, struct terminal *messages,
                                    struct error *error) {
  (void)messages;
  if (!settings->operands.count || !settings->driver.function) {
    fail(error,
         "name a file and a function, as in 'tine invariants list.c --function list_remove'");
    return STATUS_BAD_INPUT;
  }
  struct settings checked = *settings;
  checked.jobs = 1;
  if (!session_check_settings(&checked, error))
    return STATUS_BAD_INPUT;
  const atomic_int *stop = signals_catch_stop();
  if (settings->max_seconds > 0)
    signals_stop_after(settings->explore.started + settings->max_seconds - clock_seconds());
  struct driver driver = {.options = &settings->driver};
  struct terms *terms = terms_new();
  struct program *program = load(settings, &driver, terms, stop, error);
  enum exit_status status = program ? STATUS_CLEAN : STATUS_BAD_INPUT;
  if (program)
    infer(settings, program, &driver, stop);
  program_free(program);
  terms_free(terms);
  driver_free(&driver);
  return status;
}
