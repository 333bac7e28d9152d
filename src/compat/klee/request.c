// Flags come first. The first word that is none names the program, and the rest are its arguments.
#include "compat/klee/request.h"

#include "base/text.h"
#include "command/options.h"
#include "compat/klee/flags.h"

#include <stdarg.h>
#include <string.h>

enum { USUAL_MEGABYTES = 2000 };

void klee_request_note(struct klee_request *request, const char *format, ...) {
  char text[400];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  VECTOR_PUSH(request->notes, names_intern(&request->settings.names, text));
}

void klee_request_keep(struct klee_request *request, char *word) {
  VECTOR_PUSH(request->settings.given, names_adopt(&request->settings.names, word));
}

static bool set_defaults(struct klee_request *request, const struct settings *command,
                         struct error *error) {
  *request = (struct klee_request){0};
  if (!options_parse(COMMAND_KLEE, (char *[]){NULL}, &request->settings, error))
    return false;
  request->settings.cluster = command->cluster;
  struct explore_options *explore = &request->settings.explore;
  explore->started = command->explore.started;
  finding_set_add(&explore->unchecked, FINDING_MEMORY_LEAK);
  finding_set_add(&explore->unchecked, FINDING_UNINITIALISED_READ);
  finding_set_add(&explore->unchecked, FINDING_SIGNED_OVERFLOW);
  finding_set_add(&explore->unchecked, FINDING_STACK_OVERFLOW);
  for (enum finding_kind kind = FINDING_OVERLAPPING_COPY; kind < CORE_KIND_COUNT; kind++)
    finding_set_add(&explore->unchecked, kind); // KLEE has none of these
  explore->max_memory = (uint64_t)USUAL_MEGABYTES << 20;
  explore->solver.max_seconds = 0;
  explore->solver.techniques &= ~REDUCING_TECHNIQUES;
  explore->false_assumptions_fail = explore->one_test_per_finding = true;
  explore->omits_spurious_events = true;
  request->dump_states = true;
  return true;
}

static bool same_arguments(const struct ktest *one, const struct ktest *other) {
  bool same = one->arguments.count == other->arguments.count;
  for (size_t i = 1; same && i < one->arguments.count; i++)
    same = strcmp(one->arguments.at[i], other->arguments.at[i]) == 0;
  return same;
}

static bool load_tests(struct klee_request *request, struct error *error) {
  struct settings *settings = &request->settings;
  bool guides = !request->replays && !settings->explore.only_given;
  VECTOR_EACH (path, request->test_paths) {
    VECTOR_PUSH(request->tests, (struct ktest){0});
    struct ktest *test = &VECTOR_LAST(request->tests);
    if (!ktest_read(*path, test, error))
      return false;
    if (request->replays && !same_arguments(test, request->tests.at))
      return fail(error, "%s has other arguments than %s; replay them apart", *path,
                  request->test_paths.at[0]);
    if (guides) {
      VECTOR_PUSH(settings->seeds, *path);
      continue;
    }
    struct given_inputs inputs = {0};
    VECTOR_EACH (input, test->inputs)
      VECTOR_PUSH(inputs.values, (struct given_input){input->bytes.at, input->bytes.count, NULL});
    VECTOR_PUSH(settings->explore.given, inputs);
  }
  if (!request->tests.count)
    return !settings->explore.only_given || fail(error, "there is no seed to stop after");
  if (guides)
    settings->explore.searchers |= 1 << SEARCH_GENERATIONAL;
  if (!request->replays)
    return true;
  settings->explore.only_given = true;
  settings->program_arguments.count = 0;
  for (size_t i = 1; i < request->tests.at->arguments.count; i++)
    VECTOR_PUSH(settings->program_arguments, request->tests.at->arguments.at[i]);
  return true;
}

static void settle(struct klee_request *request) {
  struct explore_options *explore = &request->settings.explore;
  VECTOR_EACH (library, request->libraries)
    VECTOR_PUSH(request->settings.operands, *library);
  request->no_test_files |= request->no_tests;
  explore->tests = request->no_tests ? TESTS_NONE : request->only_new ? TESTS_NEW : TESTS_ALL;
  explore->unfinished_tests = request->dump_states ? explore->tests : TESTS_NONE;
  explore->shifts_end_paths = !finding_set_has(explore->unchecked, FINDING_INVALID_SHIFT);
}

bool klee_request_parse(struct klee_request *request, const struct settings *command,
                        struct error *error) {
  struct settings *settings = &request->settings;
  if (!set_defaults(request, command, error))
    return false;
  const string_vector *words = &command->operands;
  size_t next = 0;
  for (bool ended = false; !ended && next < words->count && words->at[next][0] == '-';) {
    ended = strcmp(words->at[next], "--") == 0;
    size_t used =
        ended ? 1 : klee_flag_apply(request, words->at + next, words->count - next, error);
    if (!used)
      return false;
    next += used;
  }
  if (settings->help || request->version)
    return true;
  if (next == words->count)
    return fail(error, "no program; name a bitcode file after the flags");
  VECTOR_PUSH(settings->operands, words->at[next]);
  while (++next < words->count)
    VECTOR_PUSH(settings->program_arguments, words->at[next]);
  klee_request_keep(request, xstrdup(KLEE_WORD));
  VECTOR_EACH (variable, settings->environment)
    klee_request_keep(request, xformat("--env=%s", *variable));
  VECTOR_EACH (folder, settings->host_folders)
    klee_request_keep(request, xformat("--host-folder=%s", *folder));
  settle(request);
  return load_tests(request, error);
}

bool klee_is_stored_in(const string_vector *command) {
  for (size_t i = 0; i < command->count && strcmp(command->at[i], "--") != 0; i++)
    if (strcmp(command->at[i], KLEE_WORD) == 0)
      return true;
  return false;
}

bool klee_request_resume(struct klee_request *request, const string_vector *stored,
                         const struct settings *typed, struct error *error) {
  bool is_parsed = set_defaults(request, typed, error), has_ended = false;
  string_vector options = {0};
  VECTOR_EACH (word, typed->given)
    VECTOR_PUSH(options, *word);
  VECTOR_EACH (word, *stored) {
    has_ended |= strcmp(*word, "--") == 0;
    if (has_ended || !text_starts_with(*word, KLEE_WORD))
      VECTOR_PUSH(options, *word);
    else if (is_parsed && strchr(*word, '='))
      is_parsed = klee_flag_apply(request, &(const char *){strchr(*word, '=') + 1}, 1, error);
  }
  VECTOR_PUSH(options, NULL);
  is_parsed = is_parsed && options_add(COMMAND_RUN, (char **)options.at, &request->settings, error);
  VECTOR_FREE(options);
  request->exit_on_error = typed->stop_on_finding;
  request->quiet_warnings |= typed->quiet;
  settle(request);
  return is_parsed && load_tests(request, error);
}

void klee_request_free(struct klee_request *request) {
  VECTOR_EACH (inputs, request->settings.explore.given)
    VECTOR_FREE(inputs->values);
  VECTOR_FREE(request->settings.explore.given);
  VECTOR_EACH (test, request->tests)
    ktest_free(test);
  VECTOR_FREE(request->tests);
  VECTOR_EACH (path, request->test_paths)
    free((void *)*path);
  VECTOR_FREE(request->test_paths);
  VECTOR_FREE(request->stopping_errors);
  VECTOR_FREE(request->libraries);
  VECTOR_FREE(request->notes);
  settings_free(&request->settings);
}
