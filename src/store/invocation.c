// Expands a test's --sym-* options. Inputs are taken by position and checked by size, because their
// names differ between versions of KLEE.
#include "store/invocation.h"

#include "base/text.h"
#include "kernel/unnamed_inputs.h"

#include <string.h>

// X(NAME, name, the words that follow it, their count, how many of those at the end are numbers)
#define WORLD_OPTIONS(X)                      \
  X(ARGUMENT, "sym-arg", "N", 1, 1)           \
  X(ARGUMENTS, "sym-args", "MIN MAX N", 3, 3) \
  X(FILES, "sym-files", "K N", 2, 2)          \
  X(INPUT, "sym-stdin", "N", 1, 1)            \
  X(OUTPUT, "sym-stdout", "", 0, 0)           \
  X(VARIABLE, "sym-env", "NAME N", 2, 1)      \
  X(SOCKET, "sym-socket", "N", 1, 1)          \
  X(MAX_FAIL, "max-fail", "N", 1, 1)          \
  X(FAIL_ONCE, "fd-fail", "", 0, 0)           \
  X(SEED_FILE, "bout-file", "FILE", 1, 0)     \
  X(SAVE_ALL_WRITES, "save-all-writes", "", 0, 0)

enum world_option {
#define X(NAME, name, usage, words, numbers) WORLD_##NAME,
  WORLD_OPTIONS(X)
#undef X
      WORLD_NO_OPTION
};

static const struct {
  const char *name, *usage;
  unsigned words, numbers;
} options[] = {
#define X(NAME, name, usage, words, numbers) {name, usage, words, numbers},
    WORLD_OPTIONS(X)
#undef X
};

enum { MOST_NUMBERS = 3, MOST_FILES = 256 - 'A', FAILING_CALLS = 5, OUTPUT_BYTES = 1024 };
// What `tine run` allows: files named A to ~, and KLEE's two digits for an argument.
enum { MOST_NAMED_FILES = '~' - 'A' + 1, MOST_ARGUMENTS = 99, MOST_BYTES = 3 << 20 };
// The layout of x86-64's struct stat.
enum { STAT_BYTES = 144, STAT_LINKS = 16, STAT_MODE = 24, STAT_ACCESSED = 72, STAT_MODIFIED = 88 };

struct variable {
  const char *name;
  uint64_t length;
};

struct expansion {
  string_vector arguments;
  const struct test_record *test;
  struct invocation *invocation;
  struct error *error;
  size_t taken;
  // What the options ask for after the arguments.
  uint64_t file_count, file_bytes, input_bytes;
  bool output, failures, sockets;
  VECTOR(struct variable) variables;
};

static enum world_option option_named(const char *word) {
  if (word[0] != '-')
    return WORLD_NO_OPTION;
  enum world_option option = 0;
  while (option < WORLD_NO_OPTION && strcmp(word + 1 + (word[1] == '-'), options[option].name) != 0)
    option++;
  return option;
}

bool invocation_has_options(string_vector arguments) {
  for (size_t i = 1; i < arguments.count; i++)
    if (option_named(arguments.at[i]) != WORLD_NO_OPTION)
      return true;
  return false;
}

bool invocation_resembles_option(const char *word) {
  if (word[0] != '-' || option_named(word) != WORLD_NO_OPTION)
    return false;
  const char *name = word + 1 + (word[1] == '-');
  return text_starts_with(name, "sym-") || text_starts_with(name, "sym_") ||
         text_starts_with(name, "max-fail");
}

// What the options have asked for so far.
struct demands {
  uint64_t arguments, bytes;
  bool has_files;
};

static bool check_demand(struct demands *demands, enum world_option option, const char *name,
                         const uint64_t *numbers, struct error *error) {
  uint64_t count = 1, size = numbers[0];
  if (option == WORLD_ARGUMENTS) {
    if (numbers[0] > numbers[1] || !numbers[1])
      return fail(error, "--sym-args needs a MAX of at least 1, and a MIN that is no more than it");
    count = numbers[1];
    size = numbers[2];
  } else if (option == WORLD_FILES) {
    if (demands->has_files)
      return fail(error, "--sym-files may be given only once");
    if (!numbers[0] || numbers[0] > MOST_NAMED_FILES || !numbers[1])
      return fail(error, "--sym-files needs from 1 to %d files of at least 1 byte",
                  MOST_NAMED_FILES);
    demands->has_files = true;
    count = numbers[0];
    size = numbers[1];
  } else if (option == WORLD_VARIABLE && (!*name || strchr(name, '='))) {
    return fail(error, "--sym-env needs the name of a variable, not '%s'", name);
  }
  demands->arguments += option == WORLD_ARGUMENT || option == WORLD_ARGUMENTS ? count : 0;
  if (demands->arguments > MOST_ARGUMENTS)
    return fail(error, "there may be at most %d symbolic arguments", MOST_ARGUMENTS);
  demands->bytes += option == WORLD_MAX_FAIL ? 0 : count * size;
  return demands->bytes <= MOST_BYTES ||
         fail(error, "the --sym-* options ask for more than %d MB of input", MOST_BYTES >> 20);
}

bool invocation_check(string_vector words, bool *has_options, struct error *error) {
  struct demands demands = {0};
  *has_options = false;
  for (size_t i = 0; i < words.count; i++) {
    enum world_option option = option_named(words.at[i]);
    if (option == WORLD_NO_OPTION)
      continue;
    *has_options = true;
    const char *name = options[option].name, *usage = options[option].usage;
    unsigned count = options[option].words;
    if (words.count - i - 1 < count)
      return fail(error, "--%s lacks a value: --%s %s", name, name, usage);
    uint64_t numbers[MOST_NUMBERS] = {0};
    for (unsigned n = 0; n < options[option].numbers; n++) {
      const char *word = words.at[i + 1 + count - options[option].numbers + n], *digits = word;
      if (!text_read_number(&digits, &numbers[n]) || *digits || numbers[n] >= INT32_MAX)
        return fail(error, "--%s %s takes whole numbers below %d, not '%s'", name, usage, INT32_MAX,
                    word);
    }
    if (!check_demand(&demands, option, count ? words.at[i + 1] : "", numbers, error))
      return false;
    i += count;
  }
  return true;
}

// The bytes of the next input, or NULL.
static const uint8_t *take(struct expansion *expansion, uint64_t size) {
  if (expansion->taken == expansion->test->input_count) {
    fail(expansion->error, "its options need more inputs than it has");
    return NULL;
  }
  const struct input_record *input = &expansion->test->inputs[expansion->taken++];
  if (input->bytes.count == size)
    return input->bytes.at;
  fail(expansion->error, "input %zu is '%s' of %zu bytes, but its options need %zu",
       expansion->taken, input->name, input->bytes.count, (size_t)size);
  return NULL;
}

// Appends to `list` the prefix and the next input's text.
static bool take_text(struct expansion *expansion, const char *prefix, uint64_t length,
                      string_vector *list) {
  const uint8_t *bytes = take(expansion, length + 1);
  if (!bytes)
    return false;
  char *text = xformat("%s%.*s", prefix, (int)length, (const char *)bytes);
  VECTOR_PUSH(*list, names_intern(&expansion->invocation->names, text));
  free(text);
  return true;
}

static bool take_arguments(struct expansion *expansion, uint64_t least, uint64_t most,
                           uint64_t length) {
  uint32_t count = (uint32_t)least;
  if (least != most) {
    const uint8_t *bytes = take(expansion, sizeof count);
    if (!bytes)
      return false;
    memcpy(&count, bytes, sizeof count);
  }
  if (count < least || count > most)
    return fail(expansion->error, "it has %u arguments, which --sym-args does not allow", count);
  for (; count; count--)
    if (!take_text(expansion, "", length, &expansion->invocation->arguments))
      return false;
  return true;
}

static bool take_file(struct expansion *expansion, uint64_t size, struct test_file *file) {
  file->contents = (struct bytes){take(expansion, size), size};
  const uint8_t *status = file->contents.at ? take(expansion, STAT_BYTES) : NULL;
  if (!status)
    return false;
  memcpy(&file->links, status + STAT_LINKS, sizeof file->links);
  memcpy(&file->mode, status + STAT_MODE, sizeof file->mode);
  memcpy(&file->accessed, status + STAT_ACCESSED, sizeof file->accessed);
  memcpy(&file->modified, status + STAT_MODIFIED, sizeof file->modified);
  return true;
}

// `words` are the `count` that follow the option.
static bool apply_option(struct expansion *expansion, enum world_option option,
                         const char *const *words, size_t count) {
  uint64_t numbers[MOST_NUMBERS] = {0};
  if (count < options[option].words)
    return fail(expansion->error, "its option --%s lacks a value", options[option].name);
  for (unsigned i = 0; i < options[option].numbers; i++) {
    const char *digits = words[options[option].words - options[option].numbers + i];
    if (!text_read_number(&digits, &numbers[i]) || *digits || numbers[i] >= INT32_MAX)
      return fail(expansion->error, "its option --%s has a bad number", options[option].name);
  }
  if (option == WORLD_FILES && numbers[0] > MOST_FILES)
    return fail(expansion->error, "its option --sym-files asks for more than %d", MOST_FILES);
  switch (option) {
  case WORLD_ARGUMENT: return take_arguments(expansion, 1, 1, numbers[0]);
  case WORLD_ARGUMENTS: return take_arguments(expansion, numbers[0], numbers[1], numbers[2]);
  case WORLD_FILES:
    expansion->file_count = numbers[0];
    expansion->file_bytes = numbers[1];
    break;
  case WORLD_INPUT: expansion->input_bytes = numbers[0]; break;
  case WORLD_OUTPUT: expansion->output = true; break;
  case WORLD_VARIABLE:
    VECTOR_PUSH(expansion->variables, (struct variable){words[0], numbers[0]});
    break;
  case WORLD_SOCKET: expansion->sockets = true; break;
  case WORLD_MAX_FAIL: expansion->failures = numbers[0] != 0; break;
  case WORLD_FAIL_ONCE: expansion->failures = true; break;
  default: break;
  }
  return true;
}

static bool expand_arguments(struct expansion *expansion) {
  const string_vector *words = &expansion->arguments;
  for (size_t i = 0; i < words->count; i++) {
    enum world_option option = i ? option_named(words->at[i]) : WORLD_NO_OPTION;
    if (option == WORLD_NO_OPTION)
      VECTOR_PUSH(expansion->invocation->arguments, words->at[i]);
    else if (apply_option(expansion, option, words->at + i + 1, words->count - i - 1))
      i += options[option].words;
    else
      return false;
  }
  return true;
}

static bool expand_files(struct expansion *expansion) {
  struct invocation *invocation = expansion->invocation;
  for (uint64_t i = 0; i < expansion->file_count; i++) {
    VECTOR_PUSH(invocation->files, (struct test_file){.name = {(char)('A' + i)}});
    if (!take_file(expansion, expansion->file_bytes, &VECTOR_LAST(invocation->files)))
      return false;
  }
  if (expansion->input_bytes && !take_file(expansion, expansion->input_bytes, &invocation->input))
    return false;
  for (unsigned i = 0; expansion->failures && i < FAILING_CALLS; i++) {
    if (!take(expansion, sizeof(uint32_t)))
      return false;
    VECTOR_PUSH(invocation->other_inputs, expansion->test->inputs[expansion->taken - 1]);
  }
  return !expansion->output || take_file(expansion, OUTPUT_BYTES, &invocation->output);
}

static bool expand_variables(struct expansion *expansion) {
  bool taken = true;
  VECTOR_EACH (variable, expansion->variables) {
    char *prefix = xformat("%s=", variable->name);
    taken =
        taken && take_text(expansion, prefix, variable->length, &expansion->invocation->variables);
    free(prefix);
  }
  return taken;
}

// What peers send lies among the program's own inputs, and older KLEEs end theirs with a version.
static void keep_harness_inputs(struct expansion *expansion) {
  for (size_t i = expansion->taken; i < expansion->test->input_count; i++) {
    const struct input_record *input = &expansion->test->inputs[i];
    if (strcmp(input->name, UNNAMED_STDIN) == 0)
      expansion->invocation->input.contents = input->bytes;
    if (text_starts_with(input->name, UNNAMED_STDIN))
      continue;
    VECTOR_PUSH(expansion->invocation->other_inputs, *input);
    if (text_starts_with(input->name, UNNAMED_RANDOM) ||
        strcmp(input->name, UNNAMED_PROCESSORS) == 0)
      VECTOR_PUSH(expansion->invocation->machine_inputs, *input);
    else if (!text_starts_with(input->name, UNNAMED_PROGRAM) &&
             !(expansion->sockets && strcmp(input->name, "socket") == 0) &&
             !(i == expansion->taken && strcmp(input->name, "model_version") == 0))
      VECTOR_PUSH(expansion->invocation->harness_inputs, *input);
  }
}

bool invocation_read(string_vector arguments, const struct test_record *test,
                     struct invocation *invocation, struct error *error) {
  *invocation = (struct invocation){0};
  struct expansion expansion = {
      .arguments = arguments, .test = test, .invocation = invocation, .error = error};
  bool read =
      expand_arguments(&expansion) && expand_files(&expansion) && expand_variables(&expansion);
  keep_harness_inputs(&expansion);
  VECTOR_FREE(expansion.variables);
  return read;
}

void invocation_free(struct invocation *invocation) {
  VECTOR_FREE(invocation->arguments);
  VECTOR_FREE(invocation->variables);
  VECTOR_FREE(invocation->files);
  VECTOR_FREE(invocation->harness_inputs);
  VECTOR_FREE(invocation->other_inputs);
  VECTOR_FREE(invocation->machine_inputs);
  names_free(&invocation->names);
}
