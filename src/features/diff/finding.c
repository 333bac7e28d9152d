// The finding that two versions differ, with what each gave.
#include "base/text.h"
#include "exec/builtins/builtin.h"
#include "exec/checks/fault.h"
#include "exec/memory/block.h"
#include "features/diff/diff.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_BEFORE = 12, SHOWN_CHARACTERS = 48, MOST_TEXT = 4096 };

struct telling {
  struct exec *exec;
  struct fault fault;
  byte_vector texts[VERSION_COUNT];
};

static void tell_float(struct telling *telling, term_t number, byte_vector *text) {
  struct terms *terms = telling->exec->terms;
  unsigned width = term_width(terms, number);
  union {
    uint64_t words[2];
    float narrow;
    double middle;
    long double wide;
  } bits = {0};
  for (unsigned low = 0; low < width; low += 64)
    bits.words[low / 64] =
        fault_value(telling->exec, &telling->fault,
                    term_extract(terms, number, low, (unsigned)min_u64(width - low, 64)));
  text_append_format(text, "%.*Lg",
                     width == 32   ? 9
                     : width == 64 ? 17
                                   : 21,
                     width == 32   ? bits.narrow
                     : width == 64 ? bits.middle
                                   : bits.wide);
}

static void tell_numbers(struct telling *telling, enum value_kind kind) {
  struct exec *exec = telling->exec;
  struct terms *terms = exec->terms;
  struct value numbers[] = {argument_number(exec, VERSION_OLD), argument_number(exec, VERSION_NEW)};
  unsigned width = term_width(terms, numbers[0].term);
  bool is_float = kind == VALUE_FLOAT || kind == VALUE_REAL;
  if (is_float)
    fault_prefer(exec, &telling->fault,
                 term_and(terms, float_is_finite(terms, numbers[0].term),
                          float_is_finite(terms, numbers[1].term)));
  for (enum version version = 0; version < VERSION_COUNT; version++) {
    byte_vector *text = &telling->texts[version];
    struct value number = numbers[version];
    if (fault_value(exec, &telling->fault, term_is_not(terms, number.shadow, 0))) {
      text_append_format(text, "uninitialised");
      telling->fault.unconfirmable = "uninitialised memory may hold the right value by chance";
    } else if (is_float) {
      tell_float(telling, number.term, text);
    } else if (kind == VALUE_SIGNED) {
      text_append_format(text, "%" PRId64,
                         word_signed(fault_value(exec, &telling->fault, number.term), width));
    } else {
      text_append_format(text, "%" PRIu64, fault_value(exec, &telling->fault, number.term));
    }
  }
}

static void read_text(struct telling *telling, enum version version, byte_vector *bytes) {
  struct exec *exec = telling->exec;
  struct object_place place = argument_place(exec, version);
  uint64_t size = fault_value(exec, &telling->fault, exec_object_size(exec, place.object));
  for (uint64_t at = place.offset; at < size && bytes->count < MOST_TEXT; at++) {
    struct value byte = object_read(&exec->pager, place.object, at, 1);
    if (value_has_unset(byte) && fault_value(exec, &telling->fault, byte.shadow)) {
      telling->fault.unconfirmable = "uninitialised memory may hold the right value by chance";
      return;
    }
    uint8_t value = (uint8_t)fault_value(exec, &telling->fault, value_term(exec->terms, byte, 8));
    if (!value)
      return;
    VECTOR_PUSH(*bytes, value);
  }
}

static void quote(const byte_vector *bytes, size_t at, byte_vector *text) {
  text_append_format(text, "%s\"", at ? "..." : "");
  for (; at < bytes->count && text->count < SHOWN_CHARACTERS; at++) {
    uint8_t byte = bytes->at[at];
    if (byte == '\n' || byte == '"' || byte == '\\')
      text_append_format(text, "\\%c", byte == '\n' ? 'n' : byte);
    else if (byte >= ' ' && byte <= '~')
      text_append(text, &byte, 1);
    else
      text_append_format(text, "\\x%02x", byte);
  }
  text_append_format(text, "\"%s", at < bytes->count ? "..." : "");
}

// Each is shown from a little before the first byte that differs.
static void tell_bytes(struct telling *telling, enum value_kind kind) {
  byte_vector bytes[VERSION_COUNT] = {0};
  for (enum version version = 0; version < VERSION_COUNT; version++)
    if (kind == VALUE_TEXT)
      read_text(telling, version, &bytes[version]);
    else
      output_of_version(telling->exec, &telling->fault, version,
                        (uint32_t)concrete_argument(telling->exec, 3), &bytes[version]);
  size_t same = 0;
  while (same < bytes[0].count && same < bytes[1].count && bytes[0].at[same] == bytes[1].at[same])
    same++;
  for (enum version version = 0; version < VERSION_COUNT; version++) {
    quote(&bytes[version], same > 2 * (size_t)SHOWN_BEFORE ? same - SHOWN_BEFORE : 0,
          &telling->texts[version]);
    VECTOR_FREE(bytes[version]);
  }
}

// The function's first instruction that has a line, or else its first.
static uint32_t first_line_of(const struct program *program, const struct function *function) {
  for (uint32_t at = function->entry; at < function->end; at++)
    if (program->locations.at[program_user_location(program, program->code_locations.at[at])].line)
      return at;
  return function->entry;
}

bool builtin_report_difference(struct exec *exec) {
  enum value_kind kind = (enum value_kind)concrete_argument(exec, 2);
  const char *what, *words[VERSION_COUNT];
  if (!block_text(exec, exec_argument(exec, 5), &what) ||
      (kind == VALUE_WORDS && (!block_text(exec, exec_argument(exec, 0), &words[VERSION_OLD]) ||
                               !block_text(exec, exec_argument(exec, 1), &words[VERSION_NEW]))))
    return false;
  if (concrete_argument(exec, 7) && !exact_finds_inputs(exec, TERM_NONE, TERM_NONE))
    return !exec->state->ending && exec_end(exec, ENDING_DROPPED);
  const struct function *function = program_function_at(exec->program, concrete_argument(exec, 6));
  program_lower(exec->program, function);
  struct telling telling = {
      exec, .fault = {FINDING_DIFFERENCE, .culprit = first_line_of(exec->program, function)}};
  if (!fault_find(exec, &telling.fault, TERM_TRUE))
    return exec_end(exec, ENDING_DROPPED);
  if (kind == VALUE_WORDS)
    for (enum version version = 0; version < VERSION_COUNT; version++)
      text_append(&telling.texts[version], words[version], strlen(words[version]));
  else if (kind == VALUE_TEXT || kind == VALUE_OUTPUT)
    tell_bytes(&telling, kind);
  else
    tell_numbers(&telling, kind);
  bool goes_on = fault_report(
      exec, &telling.fault, "%s is %s in the old version, and %s in the new", what,
      (const char *)telling.texts[VERSION_OLD].at, (const char *)telling.texts[VERSION_NEW].at);
  VECTOR_FREE(telling.texts[VERSION_OLD]);
  VECTOR_FREE(telling.texts[VERSION_NEW]);
  return goes_on;
}
