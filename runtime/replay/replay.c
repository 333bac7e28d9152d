// Reads the test that KTEST_FILE names, and hands out its inputs in order.
#include "replay.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier)
void __msan_unpoison(const volatile void *address, size_t size) __attribute__((weak));
// NOLINTNEXTLINE(bugprone-reserved-identifier)
void __sanitizer_set_report_fd(void *descriptor) __attribute__((weak));

enum { MAGIC_BYTES = 5, NEWEST_VERSION = 3, SPARE_DESCRIPTOR = 1000 };

// The harness API has no context argument.
static struct {
  const char *path, *failed_allocations;
  struct replay_settings settings;
  int report_descriptor; // 0 if it is standard error itself
  bool started, managed, inputs_only, warned;
  bool has_objects; // of a generated driver, which are found by name and not taken in order
  bool *is_taken;   // of each input, if they are taken by name
  const unsigned char *first;      // input
  const unsigned char *next, *end; // what is left of the file, once it is mapped
  uint32_t inputs_taken, input_count;
} replay; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

__attribute__((format(printf, 1, 2))) static _Noreturn void give_up(const char *format, ...) {
  va_list arguments;
  fflush(NULL);
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  fflush(stderr);
  _exit(REPLAY_MISFIT_STATUS);
}

static const unsigned char *take(size_t count) {
  if (count > (size_t)(replay.end - replay.next))
    give_up(REPLAY_MISFIT "%s is truncated", replay.path);
  replay.next += count;
  return replay.next - count;
}

static uint32_t take_number(void) {
  const unsigned char *bytes = take(sizeof(uint32_t));
  return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static void map_test(void) {
  if (!replay.path)
    give_up(REPLAY_MISFIT "set " REPLAY_TEST_FILE " to the .ktest file to replay");
  int descriptor = open(replay.path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    give_up(REPLAY_MISFIT "cannot read %s: %s", replay.path, strerror(errno));
  off_t size = lseek(descriptor, 0, SEEK_END);
  replay.next = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (replay.next == MAP_FAILED || (memcmp(replay.next, "KTEST", MAGIC_BYTES) != 0 &&
                                    memcmp(replay.next, "BOUT\n", MAGIC_BYTES) != 0))
    give_up(REPLAY_MISFIT "%s is not a .ktest file", replay.path);
  replay.end = replay.next + size;
}

static void open_test(void) {
  map_test();
  take(MAGIC_BYTES);
  uint32_t version = take_number();
  if (version > NEWEST_VERSION)
    give_up(REPLAY_MISFIT "%s has version %u, which is too new", replay.path, version);
  for (uint32_t arguments = take_number(); arguments; arguments--)
    take(take_number());
  if (version >= 2)
    take(2 * sizeof(uint32_t));
  replay.input_count = take_number();
  replay.first = replay.next;
}

static void stop_if_done(void) {
  if (replay.inputs_only && replay.inputs_taken == replay.input_count)
    _exit(0);
}

// A sanitizer forgets this in a child, unless it is told again.
static void direct_reports(void) {
  if (__sanitizer_set_report_fd)
    __sanitizer_set_report_fd((void *)(intptr_t)replay.report_descriptor);
}

// Many programs close standard error as they exit, which is before leaks are reported.
static void keep_reports_open(void) {
  bool has_reports = __sanitizer_set_report_fd || replay.settings.status_variation;
  int copy = has_reports ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, SPARE_DESCRIPTOR) : -1;
  if (copy < 0)
    return;
  replay.report_descriptor = copy;
  direct_reports();
  pthread_atfork(NULL, NULL, direct_reports);
}

void tine_replay_say(const char *beginning, const char *message) {
  int saved = errno;
  dprintf(replay.report_descriptor ? replay.report_descriptor : STDERR_FILENO, "\n%s%s\n",
          beginning, message);
  errno = saved;
}

__attribute__((constructor(101))) void tine_replay_start(void) {
  if (replay.started)
    return;
  replay.started = true;
  replay.path = getenv(REPLAY_TEST_FILE);
  replay.failed_allocations = getenv(REPLAY_FAILED_ALLOCATIONS);
  replay.inputs_only = getenv(REPLAY_INPUTS_ONLY) != NULL;
  const char *variation = getenv(REPLAY_STATUS_VARIATION);
  replay.settings = (struct replay_settings){.probes_calls = getenv(REPLAY_PROBE_CALLS) != NULL,
                                             .status_variation = variation ? *variation - '0' : 0};
  for (char **entry = __environ; entry && *entry && !replay.managed; entry++)
    if (strncmp(*entry, REPLAY_MANAGED "=", sizeof REPLAY_MANAGED) == 0) {
      replay.managed = true;
      *entry = NULL; // in place, so that main's third argument ends here too
    }
  if (replay.managed)
    keep_reports_open();
  // Now, because the program may change its directory or close descriptors.
  if (replay.path) {
    open_test();
    stop_if_done();
  }
}

const struct replay_settings *tine_replay_settings(void) {
  tine_replay_start();
  return &replay.settings;
}

bool tine_replay_has_test(void) { return replay.path != NULL; }

const char *tine_replay_failed_allocations(void) {
  tine_replay_start();
  return replay.failed_allocations ? replay.failed_allocations : "";
}

void tine_replay_expect_objects(void) { replay.has_objects = true; }

const void *tine_replay_find(const char *name, size_t *size) {
  const unsigned char *resume = replay.next, *found = NULL;
  replay.next = replay.first;
  for (uint32_t i = 0; i < replay.input_count && !found; i++) {
    uint32_t length = take_number();
    const unsigned char *recorded = take(length);
    *size = take_number();
    const unsigned char *bytes = take(*size);
    found = length == strlen(name) && memcmp(recorded, name, length) == 0 ? bytes : NULL;
  }
  replay.next = resume;
  *size = found ? *size : 0;
  return found;
}

void tine_replay_take_by_name(void) {
  if (replay.inputs_only) // one version need not take them all
    _exit(0);
  replay.is_taken = mmap(NULL, replay.input_count + 1, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (replay.is_taken == MAP_FAILED)
    tine_replay_leave("there is no memory for", "its inputs");
}

// Moves to the input that is to be taken, or to the end.
static void seek(const char *name) {
  replay.next = replay.first;
  for (replay.inputs_taken = 0; replay.inputs_taken < replay.input_count; replay.inputs_taken++) {
    const unsigned char *start = replay.next;
    uint32_t length = take_number();
    const unsigned char *recorded = take(length);
    if (!replay.is_taken[replay.inputs_taken] && length == strlen(name) &&
        memcmp(recorded, name, length) == 0) {
      replay.is_taken[replay.inputs_taken] = true;
      replay.next = start;
      return;
    }
    take(take_number());
  }
}

static void pass_objects(void) {
  for (; replay.has_objects && replay.inputs_taken < replay.input_count &&
         replay.end - replay.next > (ptrdiff_t)sizeof(uint32_t) &&
         replay.next[sizeof(uint32_t)] == '#';
       replay.inputs_taken++) {
    take(take_number());
    take(take_number());
  }
}

void tine_replay_leave(const char *why, const char *what) {
  give_up(REPLAY_LEFT_PATH "%s %s", why, what);
}

void tine_replay_input(void *address, size_t size, const char *name) {
  if (!size) // a test cannot hold an empty input
    return;
  tine_replay_start();
  if (!replay.next)
    open_test();
  name = name && *name ? name : "unnamed";
  if (replay.is_taken)
    seek(name);
  if (replay.inputs_taken++ == replay.input_count)
    give_up(REPLAY_LEFT_PATH "it asks for '%s' after the last input", name);
  uint32_t length = take_number();
  const char *recorded = (const char *)take(length);
  uint32_t recorded_size = take_number();
  if (length != strlen(name) || memcmp(recorded, name, length) != 0 || recorded_size != size)
    give_up(REPLAY_MISFIT "input %u is '%.*s' of %u bytes, but the program asks for '%s' of %zu",
            replay.inputs_taken, (int)length, recorded, recorded_size, name, size);
  memcpy(address, take(size), size);
  if (__msan_unpoison)
    __msan_unpoison(address, size);
  pass_objects();
  stop_if_done();
}

bool tine_replay_is_next(const char *name) {
  if (replay.inputs_taken >= replay.input_count)
    return false;
  const unsigned char *resume = replay.next;
  uint32_t length = take_number();
  bool matches = length == strlen(name) && memcmp(take(length), name, length) == 0;
  replay.next = resume;
  return matches;
}

int tine_replay_int(const char *name) {
  int value = 0;
  tine_replay_input(&value, sizeof value, name);
  return value;
}

int tine_replay_range(int begin, int end, const char *name) {
  if (begin >= end)
    tine_replay_fail(REPLAY_REPORTED, "invalid range");
  int value = begin + 1 == end ? begin : tine_replay_int(name);
  tine_replay_assume(begin <= value && value < end);
  return value;
}

void tine_replay_assume(bool condition) {
  if (!condition)
    give_up(REPLAY_LEFT_PATH "an assumption is false");
}

void tine_replay_fail(const char *beginning, const char *message) {
  fflush(NULL);
  fprintf(stderr, "%s%s\n", beginning, message ? message : "");
  fflush(stderr);
  abort();
}

void tine_replay_may_differ(const char *why) {
  if (replay.managed && !replay.warned)
    fprintf(stderr, REPLAY_MAY_DIFFER "%s\n", why);
  replay.warned = true;
}

bool tine_replay_is_symbolic(void) {
  tine_replay_may_differ("it asks whether a value is symbolic");
  return false;
}

bool tine_replay_is_replay(void) {
  tine_replay_may_differ("it asks whether this is a replay");
  return true;
}
