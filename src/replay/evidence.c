// The evidence for each kind of finding, and how to read it from standard error.
#include "replay/evidence.h"

#include "base/system/file.h"
#include "base/text.h"
#include "protocol.h"
#include "store/sources/module_place.h"

#include <signal.h>
#include <string.h>

#define REPORT(KIND, BUILD, words) {FINDING_##KIND, BUILD_##BUILD, .text = (words)}
#define ANYWHERE(KIND, BUILD, words) \
  {FINDING_##KIND, BUILD_##BUILD, .text = (words), .any_line = true}
#define BROADER(KIND, BUILD, words) \
  {FINDING_##KIND, BUILD_##BUILD, .text = (words), .is_broader = true}
#define SIGNAL(KIND, number) {FINDING_##KIND, BUILD_PLAIN, .signal = (number)}
#define LAST_RESORT(KIND, number) \
  {FINDING_##KIND, BUILD_PLAIN, .signal = (number), .last_resort = true}
#define CRASH(KIND, number) {FINDING_##KIND, BUILD_PLAIN, .signal = (number), .is_crash = true}

#define STACK_SMASHED "*** stack smashing detected ***"
#define FORTIFY_FAILED "*** buffer overflow detected ***"
#define FORTIFY_FAILED_SET "*** bit out of range"
#define PRECONDITION_FAILED ": Assertion '"
#define VIRTUAL_CALL_FAILED " virtual method called"
#define NOT_CAUGHT "terminate called after throwing"
#define PANICKED " panicked at "

const struct evidence evidence_table[] = {
    REPORT(OUT_OF_BOUNDS, ADDRESS, "-buffer-overflow"),
    REPORT(OUT_OF_BOUNDS, ADDRESS, "-buffer-underflow"),
    REPORT(OUT_OF_BOUNDS, ADDRESS, "negative-size-param"),
    REPORT(OUT_OF_BOUNDS, ADDRESS, "use-after-poison"), // an empty array of a generated driver
    REPORT(OUT_OF_BOUNDS, ADDRESS, "unknown-crash"),
    REPORT(OUT_OF_BOUNDS, ADDRESS, "Sanitizer: SEGV"),
    REPORT(OUT_OF_BOUNDS, ADDRESS, "Sanitizer: BUS"), // a mapping past its file's end
    REPORT(OUT_OF_BOUNDS, UNDEFINED, "out of bounds for type"),
    ANYWHERE(OUT_OF_BOUNDS, PLAIN, FORTIFY_FAILED),
    ANYWHERE(OUT_OF_BOUNDS, PLAIN, FORTIFY_FAILED_SET),
    ANYWHERE(OUT_OF_BOUNDS, PLAIN, PRECONDITION_FAILED),
    ANYWHERE(OUT_OF_BOUNDS, PLAIN, STACK_SMASHED),

    LAST_RESORT(OUT_OF_BOUNDS, SIGSEGV),
    LAST_RESORT(OUT_OF_BOUNDS, SIGBUS),
    REPORT(NULL_DEREFERENCE, ADDRESS, "Sanitizer: SEGV"),
    ANYWHERE(NULL_DEREFERENCE, PLAIN, PRECONDITION_FAILED),
    LAST_RESORT(NULL_DEREFERENCE, SIGSEGV),
    REPORT(USE_AFTER_FREE, ADDRESS, "heap-use-after-free"),
    REPORT(USE_AFTER_FREE, ADDRESS, "Sanitizer: SEGV"), // what was unmapped
    LAST_RESORT(USE_AFTER_FREE, SIGSEGV),
    REPORT(USE_AFTER_RETURN, ADDRESS, "stack-use-after-"),
    REPORT(USE_AFTER_RETURN, ADDRESS_PROBED, "use-after-poison"),
    REPORT(DOUBLE_FREE, ADDRESS, "attempting double-free"),
    REPORT(INVALID_FREE, ADDRESS, "attempting free on address"),
    REPORT(INVALID_FREE, ADDRESS, "alloc-dealloc-mismatch"),
    REPORT(INVALID_FREE, ADDRESS, "new-delete-type-mismatch"),
    REPORT(DOUBLE_FREE, ADDRESS, "malloc_usable_size"),
    REPORT(INVALID_FREE, ADDRESS, "malloc_usable_size"),
    REPORT(INVALID_ALLOCATION, ADDRESS, "parameters overflow"),
    REPORT(INVALID_ALLOCATION, ADDRESS, " alignment"),
    REPORT(INVALID_FREE, ADDRESS, "Sanitizer: SEGV"),
    REPORT(READ_ONLY_WRITE, ADDRESS, "Sanitizer: SEGV"),
    ANYWHERE(READ_ONLY_WRITE, PLAIN, REPLAY_FUZZ_TARGET "changes its input"),
    LAST_RESORT(READ_ONLY_WRITE, SIGSEGV),
    ANYWHERE(INVALID_CALL, PLAIN, VIRTUAL_CALL_FAILED),
    SIGNAL(INVALID_CALL, SIGSEGV),
    SIGNAL(INVALID_CALL, SIGILL),
    ANYWHERE(INVALID_CALL, PLAIN, "Sanitizer: SEGV"),
    BROADER(INVALID_CALL, UNDEFINED, "incorrect function type"),
    ANYWHERE(STACK_OVERFLOW, ADDRESS, "Sanitizer: stack-overflow"),
    SIGNAL(STACK_OVERFLOW, SIGSEGV),
    ANYWHERE(STACK_OVERFLOW, CHECKED, "Sanitizer: stack-overflow"),
    REPORT(MEMORY_LEAK, ADDRESS, "irect leak of"),
    REPORT(UNINITIALISED_READ, MEMORY, "use-of-uninitialized-value"),
    REPORT(UNINITIALISED_READ, MEMORY_EAGER, "use-of-uninitialized-value"),
    REPORT(DIVISION_BY_ZERO, UNDEFINED, "division by zero"),
    REPORT(DIVISION_BY_ZERO, ADDRESS, "Sanitizer: FPE"),
    LAST_RESORT(DIVISION_BY_ZERO, SIGFPE),
    REPORT(SIGNED_OVERFLOW, UNDEFINED, "signed integer overflow"),
    REPORT(SIGNED_OVERFLOW, UNDEFINED, "negation of"),
    REPORT(SIGNED_OVERFLOW, UNDEFINED, "division of"),
    REPORT(SIGNED_OVERFLOW, UNDEFINED, "left shift of"),
    REPORT(SIGNED_OVERFLOW, ADDRESS, "Sanitizer: FPE"), // in div and its kin
    REPORT(INVALID_SHIFT, UNDEFINED, "shift exponent"),
    REPORT(UNREACHABLE, UNDEFINED, "reached an unreachable"),
    REPORT(ASSERTION, PLAIN, "Assertion `"),
    ANYWHERE(ASSERTION, PLAIN, REPLAY_ASSERTION),
    ANYWHERE(ASSERTION, PLAIN, PRECONDITION_FAILED),
    ANYWHERE(ASSERTION, PLAIN, "reach_error"), // whose finding is at its call
    // An assertion that spans lines names its last, while the stack names its first.
    REPORT(ASSERTION, ADDRESS, "Sanitizer: ABRT"),
    SIGNAL(ABORT, SIGABRT),
    SIGNAL(ABORT, SIGILL),
    SIGNAL(ABORT, SIGTRAP),
    SIGNAL(ABORT, SIGSEGV),
    SIGNAL(ABORT, SIGBUS),
    SIGNAL(ABORT, SIGFPE),
    SIGNAL(ABORT, SIGSYS),
    SIGNAL(ABORT, SIGPIPE),
    ANYWHERE(ABORT, PLAIN, "Sanitizer: ABRT"),   // a program that --native names may have one
    ANYWHERE(ABORT, ADDRESS, "Sanitizer: ABRT"), // in a child
    ANYWHERE(ABORT, ADDRESS, REPLAY_FUZZ_TARGET "allocates"),
    ANYWHERE(REPORTED, PLAIN, REPLAY_REPORTED),
    ANYWHERE(INVARIANT, PLAIN, REPLAY_INVARIANT),
    REPORT(OVERLAPPING_COPY, ADDRESS, "-param-overlap"),
    REPORT(OVERLAPPING_COPY, CHECKED, "-param-overlap"),
    REPORT(MISALIGNED_ACCESS, UNDEFINED, "misaligned address"),
    LAST_RESORT(MISALIGNED_ACCESS, SIGSEGV),
    REPORT(FLOAT_CAST_OVERFLOW, UNDEFINED, "outside the range of representable values"),
    REPORT(POINTER_OVERFLOW, UNDEFINED, "pointer index expression"),
    REPORT(POINTER_OVERFLOW, UNDEFINED, "of unsigned offset"),
    REPORT(POINTER_OVERFLOW, UNDEFINED, "out of bounds for type"),
    BROADER(POINTER_OVERFLOW, UNDEFINED, "zero offset"),
    REPORT(INVALID_POINTER_PAIR, ADDRESS, "invalid-pointer-pair"),
    REPORT(INVALID_BUILTIN, UNDEFINED, "passing zero to"),
    REPORT(INVALID_BUILTIN, UNDEFINED, "assumption is violated"),
    REPORT(INVALID_BUILTIN, UNDEFINED, "byte alignment for pointer"),
    REPORT(INVALID_VLA_SIZE, UNDEFINED, "variable length array bound"),
    REPORT(INVALID_VALUE, UNDEFINED, "not a valid value for type"),
    REPORT(INVALID_VALUE, UNDEFINED, "null pointer passed as argument"),
    REPORT(INVALID_VALUE, UNDEFINED, "null pointer returned from function"),
    REPORT(INVALID_VALUE, UNDEFINED, "downcast of"),
    REPORT(INVALID_VALUE, UNDEFINED, "reference binding to null"),
    REPORT(INVALID_VALUE, UNDEFINED, "member call on null"),
    ANYWHERE(UNCAUGHT_EXCEPTION, PLAIN, NOT_CAUGHT),
    ANYWHERE(PANIC, PLAIN, PANICKED),
    REPORT(THREAD_MISUSE, THREAD, " mutex"),
    CRASH(OUT_OF_BOUNDS, SIGILL), // after a return address was overwritten
    CRASH(DOUBLE_FREE, SIGABRT),
    CRASH(INVALID_FREE, SIGABRT),
    CRASH(INVALID_FREE, SIGSEGV),
    CRASH(INVALID_CALL, SIGBUS),
    CRASH(SIGNED_OVERFLOW, SIGFPE),
    CRASH(ASSERTION, SIGABRT),
    {FINDING_HANG, BUILD_PLAIN, .never_ends = true},
    {0},
};

static const char *line_end(const char *line, const char *end) {
  const char *newline = memchr(line, '\n', (size_t)(end - line));
  return newline ? newline + 1 : end;
}

static const char *find(const char *start, const char *end, const char *text) {
  return memmem(start, (size_t)(end - start), text, strlen(text));
}

static bool opens_report(const char *line, const char *end) {
  static const char *const signs[] = {": runtime error: ",
                                      "==ERROR: ",
                                      "==WARNING: MemorySanitizer: ",
                                      "WARNING: ThreadSanitizer: ",
                                      "irect leak of ",
                                      STACK_SMASHED,
                                      FORTIFY_FAILED,
                                      FORTIFY_FAILED_SET,
                                      PRECONDITION_FAILED,
                                      VIRTUAL_CALL_FAILED,
                                      NOT_CAUGHT,
                                      PANICKED,
                                      "Assertion `",
                                      REPLAY_ASSERTION,
                                      REPLAY_INVARIANT,
                                      REPLAY_FUZZ_TARGET,
                                      REPLAY_REPORTED};
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    if (find(line, end, signs[i]))
      return true;
  return false;
}

bool native_report_next(const byte_vector *errors, struct native_report *report) {
  const char *end = (const char *)errors->at + errors->count;
  const char *line = report->end ? report->end : (const char *)errors->at;
  while (line < end && !opens_report(line, line_end(line, end)))
    line = line_end(line, end);
  if (line == end)
    return false;
  report->start = line;
  // An empty line ends the first stack. Later ones tell of allocations, not of the fault.
  do
    line = line_end(line, end);
  while (line < end && *line != '\n' && !opens_report(line, line_end(line, end)));
  report->end = line;
  return true;
}

char *native_report_title(const struct native_report *report) {
  static const char *const preambles[] = {"Sanitizer: ", "runtime error: ", "tine-replay: "};
  static const char *const addresses[] = {"\n",     " on address", " on unknown",
                                          " on 0x", " (pc ",       " allocated from",
                                          " (pid=", ": 0x",        ": memory ranges"};
  const char *start = report->start, *end = line_end(start, report->end);
  for (size_t i = 0; i < COUNT_OF(preambles); i++) {
    const char *found = find(start, end, preambles[i]);
    start = found ? found + strlen(preambles[i]) : start;
  }
  const char *assertion = find(start, end, "Assertion `");
  start = assertion ? assertion : start;
  for (size_t i = 0; i < COUNT_OF(addresses); i++) {
    const char *found = find(start, end, addresses[i]);
    end = found ? found : end;
  }
  return xformat("%.*s", (int)(end - start), start);
}

// Where the word that ends at `end` starts.
static const char *word_start(const struct native_report *report, const char *end) {
  while (end > report->start && !strchr(" \n", end[-1]))
    end--;
  return end;
}

// A frame in libc may be in a file
// of the same name, but not of the same path. Reports are read by lines, so of a name that has
// several only the last counts.
bool native_report_names_line(const struct native_report *report, const struct place *place) {
  const char *file = file_base_name(place->file);
  file = strchr(file, '\n') ? strrchr(file, '\n') + 1 : file;
  for (const char *at = report->start; (at = find(at, report->end, file)); at++) {
    const char *after = at + strlen(file), *digits = after + 1;
    uint64_t line = 0;
    if ((at != report->start && !strchr("/( \n", at[-1])) || *after != ':' ||
        !text_read_number(&digits, &line) || line != place->line)
      continue;
    const char *path = word_start(report, at);
    char *mention = xformat(" %.*s", (int)(after + 1 - path), path);
    bool is_first = !find(report->start, path, mention);
    free(mention);
    return is_first;
  }
  return false;
}

bool native_report_shows(const struct native_report *report, const struct evidence *evidence,
                         const struct place *place) {
  if (!evidence->text || !find(report->start, line_end(report->start, report->end), evidence->text))
    return false;
  return !place || !place->line || evidence->any_line || file_is_module(place->file) ||
         native_report_names_line(report, place);
}
