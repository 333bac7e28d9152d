// Of the gold program, a message gives only the results that a check allows to be shown.
#include "frontends/lc3/issues.h"

#include "base/text.h"
#include "frontends/lc3/routines.h"

#include <string.h>

struct reading {
  const struct lc3_task *task;
  const struct occurrence *occurrence;
  const struct lc3_check *check; // NULL for an issue of execution
  struct lc3_record record, gold;
  uint16_t pc; // to blame
  byte_vector text;
};

#define SAY(reading, ...) text_append_format(&(reading)->text, __VA_ARGS__)

static const byte_vector *range(const struct reading *reading, enum lc3_range which) {
  return &reading->occurrence->ranges.at[which];
}

static uint16_t word_in(const struct reading *reading, enum lc3_range which, size_t index) {
  const uint8_t *at = range(reading, which)->at + 2 * index;
  return (uint16_t)(at[0] | at[1] << 8);
}

static void say_character(struct reading *reading, uint8_t character) {
  if (character == '\n')
    SAY(reading, "a newline");
  else if (character < ' ' || character > '~')
    SAY(reading, "x%02X", character);
  else
    SAY(reading, "'%c'", character);
}

static void say_output(struct reading *reading) {
  const byte_vector *own = range(reading, RANGE_OUTPUT), *right = range(reading, RANGE_GOLD_OUTPUT);
  size_t same = 0, line = 1, column = 1;
  for (; same < own->count && same < right->count && own->at[same] == right->at[same]; same++) {
    column = own->at[same] == '\n' ? 1 : column + 1;
    line += own->at[same] == '\n';
  }
  SAY(reading, "at line %zu, column %zu of its output, the program ", line, column);
  if (same < own->count) {
    reading->pc = word_in(reading, RANGE_PRINTERS, same);
    SAY(reading, "prints ");
    say_character(reading, own->at[same]);
  } else {
    SAY(reading, "halts");
  }
  if (same == right->count) {
    SAY(reading, " where the output should end");
  } else if (reading->check->shows_expected) {
    SAY(reading, " where it should print ");
    say_character(reading, right->at[same]);
  } else {
    SAY(reading, "%s", same < own->count ? ", which is wrong" : " with more to print");
  }
}

static void say_value(struct reading *reading, uint16_t value, unsigned taint) {
  if (taint)
    SAY(reading, "the starting value of R%u", taint - 1);
  else
    SAY(reading, "x%04X", value);
}

static void say_registers(struct reading *reading) {
  const struct lc3_record *own = &reading->record, *right = &reading->gold;
  for (unsigned i = reading->check->first; i <= reading->check->last; i++) {
    if (own->values[i] == right->values[i] && own->taints[i] == right->taints[i])
      continue;
    if (!reading->text.count && own->writers[i])
      reading->pc = own->writers[i];
    SAY(reading, "%sR%u ends with ", reading->text.count ? "; " : "", i);
    say_value(reading, own->values[i], own->taints[i]);
    if (reading->check->shows_expected) {
      SAY(reading, " instead of ");
      say_value(reading, right->values[i], right->taints[i]);
    }
  }
}

static void say_memory(struct reading *reading) {
  size_t count = 0;
  for (size_t i = 0; i < range(reading, RANGE_TAGS)->count; i++) {
    uint16_t own = word_in(reading, RANGE_WORDS, i), right = word_in(reading, RANGE_GOLD_WORDS, i);
    bool has_value = lc3_tag_has_value(range(reading, RANGE_TAGS)->at[i]);
    if (!lc3_tag_has_value(range(reading, RANGE_GOLD_TAGS)->at[i]) || (has_value && own == right) ||
        count++)
      continue;
    if (word_in(reading, RANGE_WRITERS, i))
      reading->pc = word_in(reading, RANGE_WRITERS, i);
    SAY(reading, "the word at x%04zX ends ", reading->check->first + i);
    if (has_value)
      SAY(reading, "with x%04X", own);
    else
      SAY(reading, "uninitialised");
    if (reading->check->shows_expected)
      SAY(reading, " instead of with x%04X", right);
  }
  if (count > 1)
    SAY(reading, ", and %zu more %s wrong", count - 1, count == 2 ? "is" : "are");
}

static void say_taint(struct reading *reading) {
  unsigned which = reading->record.subject, origin = reading->record.detail - 1U;
  if (which == origin)
    SAY(reading, "R%u is used before it has been given a value", which);
  else if (which == LC3_REGISTERS)
    SAY(reading, "this uses a copy of R%u, made before that had been given a value", origin);
  else
    SAY(reading, "R%u is a copy of R%u, made before that had been given a value", which, origin);
}

static void say_codes(struct reading *reading) {
  unsigned taint = reading->record.detail;
  if (taint == TAINT_START)
    SAY(reading, "no instruction has set the condition codes yet");
  else if (taint == TAINT_TRAP)
    SAY(reading, "the condition codes are whatever the last trap left in them");
  else
    SAY(reading, "the condition codes come from R%u, before that had been given a value",
        taint - 1);
}

static void say_routine(struct reading *reading, uint16_t first) {
  const char *name = lc3_routine_name(reading->task->student_image, first);
  if (*name)
    SAY(reading, "%s", name);
  else
    SAY(reading, "the subroutine at x%04X", first);
}

static void say_address(struct reading *reading, const char *before, const char *after) {
  uint16_t address = reading->record.subject;
  const struct lc3_word *word = reading->task->student_image->words[address];
  SAY(reading, "%s x%04X", before, address);
  if (word && word->source == reading->task->student)
    SAY(reading, " (line %u)", word->line);
  SAY(reading, "%s", after);
}

static void say(struct reading *reading, enum lc3_kind kind) {
  static const char *const about_address[LC3_KIND_COUNT][2] = {
      [LC3_UNINITIALISED_MEMORY] = {"this reads", " before anything has been stored there"},
      [LC3_WILD_READ] = {"this reads", ", which is in neither the program nor its input"},
      [LC3_WILD_WRITE] = {"this writes to", ", which is not reserved for the program"},
      [LC3_CODE_READ] = {"this reads", ", which holds an instruction"},
      [LC3_CODE_WRITE] = {"this writes to", ", which holds an instruction"},
      [LC3_READ_ONLY_WRITE] = {"this writes to", ", which is read-only"},
      [LC3_EXECUTE_DATA] = {"the program goes on at", ", which holds no instruction of its own"},
      [LC3_EXECUTE_UNINITIALISED] = {"the program goes on at", ", where nothing has been put"},
      [LC3_MANUAL_HALT] = {"this stops the machine by a write to", ""},
  };
  const struct lc3_record *record = &reading->record;
  switch (kind) {
  case LC3_WRONG_OUTPUT: say_output(reading); break;
  case LC3_WRONG_REGISTERS: say_registers(reading); break;
  case LC3_WRONG_MEMORY: say_memory(reading); break;
  case LC3_WRONG_HALT:
    SAY(reading, "the program halts here, at x%04X", record->pc);
    if (reading->check->shows_expected)
      SAY(reading, ", instead of at x%04X", reading->gold.pc);
    break;
  case LC3_UNINITIALISED_REGISTER: say_taint(reading); break;
  case LC3_UNINITIALISED_CC: say_codes(reading); break;
  case LC3_INVALID_INSTRUCTION: SAY(reading, "x%04X cannot be run", record->subject); break;
  case LC3_IMPROPER_RETURN:
    say_address(reading, "this returns to", "");
    SAY(reading, ", and the call was at x%04X", (uint16_t)(record->detail - 1));
    break;
  case LC3_RETURN_IN_MAIN: SAY(reading, "this returns, and no subroutine is running"); break;
  case LC3_HALT_IN_SUBROUTINE:
    SAY(reading, "this halts before ");
    say_routine(reading, record->subject);
    SAY(reading, " has returned");
    break;
  case LC3_SHARED_CODE:
    SAY(reading, "this runs as a part of ");
    say_routine(reading, record->subject);
    SAY(reading, ", and also of ");
    say_routine(reading, record->detail);
    break;
  case LC3_STEP_LIMIT:
    SAY(reading, "the program has not halted after %u instructions",
        (unsigned)reading->task->max_steps);
    break;
  case LC3_OUTPUT_LIMIT:
    SAY(reading, "the program prints more than %u characters", (unsigned)reading->task->max_output);
    break;
  case LC3_WAITS_FOR_KEY:
    SAY(reading, "this waits for key %u, and no more will be typed", record->keys_read + 1);
    break;
  default: say_address(reading, about_address[kind][0], about_address[kind][1]);
  }
}

static const struct lc3_check *check_of(const struct lc3_task *task, uint64_t event) {
  return lc3_event_kind(event) <= LC3_WRONG_HALT ? &task->checks.at[lc3_event_variant(event)]
                                                 : NULL;
}

static const struct lc3_rule *rule_of(const struct lc3_task *task, uint64_t event) {
  const struct lc3_check *check = check_of(task, event);
  return &task->rules.at[check ? check->rule : lc3_event_kind(event)];
}

enum lc3_level lc3_event_level(const struct lc3_task *task, uint64_t event) {
  unsigned kind = lc3_event_kind(event);
  return kind == EVENT_GOLD_FAILS                             ? LC3_ERROR
         : kind == LC3_SHARED_CODE || kind > EVENT_GOLD_FAILS ? LC3_NONE
                                                              : rule_of(task, event)->level;
}

// How far before the shared code its subroutine starts.
static uint16_t reach_of(uint64_t event) { return (uint16_t)(event - lc3_event_variant(event)); }

// Code that several subroutines ran is one issue, shown by the one that came from furthest away.
// Returns the nearest, or NULL if this occurrence is not the one to show.
static const struct occurrence *find_sharer(const struct occurrences *occurrences, uint64_t event) {
  const struct occurrence *nearest = NULL;
  VECTOR_EACH (other, occurrences->all) {
    if ((uint32_t)other->event != (uint32_t)event || other->event == event)
      continue;
    if (reach_of(other->event) > reach_of(event))
      return NULL;
    if (!nearest || reach_of(other->event) < reach_of(nearest->event))
      nearest = other;
  }
  return nearest;
}

static struct lc3_issue describe(struct reading *reading, const struct lc3_routines *routines) {
  const struct lc3_task *task = reading->task;
  enum lc3_kind kind = lc3_event_kind(reading->occurrence->event);
  const struct lc3_rule *rule = rule_of(task, reading->occurrence->event);
  reading->pc = reading->record.pc;
  if (reading->check)
    memcpy(&reading->gold, range(reading, RANGE_GOLD_RECORD)->at, sizeof reading->gold);
  say(reading, kind);
  bool shows_output = kind == LC3_WRONG_OUTPUT && reading->check->shows_expected;
  return (struct lc3_issue){
      .kind = kind,
      .level = rule->level,
      .title = rule->title,
      .hint = rule->hint ? rule->hint : task->rules.at[kind].hint,
      .word = task->student_image->words[reading->pc],
      .routine = lc3_routine_name(task->student_image, routines->owner[reading->pc]),
      .message = text_take(&reading->text),
      .steps = reading->record.steps,
      .keys_read =
          (uint32_t)max_u64(reading->record.keys_read, task->gold ? reading->record.key_limit : 0),
      .input = reading->occurrence->input.at,
      .output = range(reading, RANGE_OUTPUT),
      .expected_output = shows_output ? range(reading, RANGE_GOLD_OUTPUT) : NULL};
}

static int compare_issues(const void *left, const void *right) {
  const struct lc3_issue *a = left, *b = right;
  return a->level != b->level             ? (int)b->level - (int)a->level
         : a->word->line != b->word->line ? (int)a->word->line - (int)b->word->line
         : a->kind != b->kind             ? (int)a->kind - (int)b->kind
                                          : strcmp(a->message, b->message);
}

lc3_issue_vector lc3_list_issues(const struct lc3_task *task,
                                 const struct occurrences *occurrences) {
  lc3_issue_vector issues = {0};
  struct lc3_routines *routines = lc3_find_routines(task->student_image);
  VECTOR_EACH (occurrence, occurrences->all) {
    unsigned kind = lc3_event_kind(occurrence->event);
    const struct occurrence *sharer =
        kind == LC3_SHARED_CODE ? find_sharer(occurrences, occurrence->event) : NULL;
    if (kind >= EVENT_GOLD_FAILS || (kind == LC3_SHARED_CODE && !sharer))
      continue;
    struct reading reading = {task, occurrence, .check = check_of(task, occurrence->event)};
    memcpy(&reading.record, range(&reading, RANGE_RECORD)->at, sizeof reading.record);
    if (sharer)
      reading.record.detail = lc3_event_variant(sharer->event);
    VECTOR_PUSH(issues, describe(&reading, routines));
  }
  free(routines);
  if (issues.count)
    qsort(issues.at, issues.count, sizeof *issues.at, compare_issues);
  return issues;
}

void lc3_issues_free(lc3_issue_vector *issues) {
  VECTOR_EACH (issue, *issues)
    free(issue->message);
  VECTOR_FREE(*issues);
}

bool lc3_compared_nothing(const struct occurrences *occurrences) {
  return occurrences_find(occurrences, lc3_event(EVENT_BOTH_HALT, 0, 0)) &&
         !occurrences_find(occurrences, lc3_event(EVENT_GOLD_HAS_RESULT, 0, 0));
}

const struct occurrence *lc3_gold_failure(const struct occurrences *occurrences,
                                          enum lc3_kind *kind) {
  VECTOR_EACH (occurrence, occurrences->all)
    if (lc3_event_kind(occurrence->event) == EVENT_GOLD_FAILS) {
      *kind = lc3_event_variant(occurrence->event);
      return occurrence;
    }
  return NULL;
}
