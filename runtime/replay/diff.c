// The driver of `tine diff`, in a native replay. It runs one version, and says what it finds at the
// place where the test says that they differ.
#include "diff/tables.h"
#include "driver.h"
#include "replay.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
int __asan_address_is_poisoned(const volatile void *address) __attribute__((weak));
extern const char __executable_start[], _end[];
// NOLINTEND(bugprone-reserved-identifier)

static const struct diff_tables *compared;
static enum version running;
static bool has_returned;

static const char *object_numbered(uint32_t number) {
  if (number < DIFF_FIRST_VARIABLE)
    return tine_replay_object(number);
  number -= DIFF_FIRST_VARIABLE;
  return number < compared->header->variable_count ? compared->versions[running].variables[number]
                                                   : NULL;
}

static void say_float(const char *bytes, uint32_t width) {
  union {
    float narrow;
    double middle;
    long double wide;
  } number = {0};
  memcpy(&number, bytes, width / 8);
  long double value = width == 32 ? number.narrow : width == 64 ? number.middle : number.wide;
  dprintf(STDERR_FILENO, "%.*Lg",
          width == 32   ? 9
          : width == 64 ? 17
                        : 21,
          isnan(value) ? NAN : value);
}

static void say_text(const char *text) {
  dprintf(STDERR_FILENO, "\"");
  for (; *text; text++)
    if (*text >= ' ' && *text <= '~' && *text != '\\')
      dprintf(STDERR_FILENO, "%c", *text);
    else
      dprintf(STDERR_FILENO, "\\x%02x", (uint8_t)*text);
  dprintf(STDERR_FILENO, "\"");
}

// No address is shown, since the two versions run as two processes.
static void say_pointer(const char *pointer) {
  size_t offset;
  unsigned number = tine_replay_object_at(pointer, &offset),
           variable = diff_variable_at(compared, running, pointer);
  if (!pointer)
    dprintf(STDERR_FILENO, "NULL");
  else if (number)
    dprintf(STDERR_FILENO, "byte %zu of input #%u", offset, number);
  else if (variable)
    dprintf(STDERR_FILENO, "byte %td of %s", pointer - object_numbered(variable),
            compared->names + compared->variables[variable - DIFF_FIRST_VARIABLE].name);
  else if ((uintptr_t)pointer < (uintptr_t)_end)
    dprintf(STDERR_FILENO, "%s address %p", pointer < __executable_start ? "the" : "the static",
            (const void *)pointer);
  else
    dprintf(STDERR_FILENO, DIFF_NEW_BLOCK);
}

static void say_value(const struct diff_route *route, const char *object) {
  const char *bytes = object + route->bits.offset, *pointer;
  uint64_t sign = UINT64_C(1) << (route->bits.width - 1) % 64;
  switch (route->kind) {
  case VALUE_SIGNED:
    dprintf(STDERR_FILENO, "%" PRId64, (int64_t)((driver_read(object, route->bits) ^ sign) - sign));
    break;
  case VALUE_FLOAT:
  case VALUE_REAL: say_float(bytes, route->bits.width); break;
  case VALUE_TEXT: say_text(bytes); break;
  case VALUE_POINTER:
    memcpy((void *)&pointer, bytes, sizeof pointer);
    say_pointer(pointer);
    break;
  case VALUE_ITEM_BYTES:
    dprintf(STDERR_FILENO, "%" PRIu64 " bytes",
            driver_read(object, route->bits) - driver_read(object - sizeof pointer, route->bits));
    break;
  case VALUE_WORDS:
    if (__asan_address_is_poisoned)
      dprintf(STDERR_FILENO, __asan_address_is_poisoned(bytes) ? "gone" : "there");
    break;
  default: dprintf(STDERR_FILENO, "%" PRIu64, driver_read(object, route->bits));
  }
}

// False if the test has none.
static bool read_route(struct diff_route *route) {
  size_t size;
  const char *input = tine_replay_find(DIFF_ROUTE, &size);
  return input && size >= sizeof *route && memcpy(route, input, sizeof *route);
}

static void observe_from(const char *object, struct diff_route route) {
  size_t size;
  const char *input = tine_replay_find(DIFF_ROUTE, &size);
  for (size_t at = sizeof route; object && at + sizeof(uint32_t) <= size; at += sizeof(uint32_t)) {
    uint32_t offset;
    memcpy(&offset, input + at, sizeof offset);
    memcpy((void *)&object, object + offset, sizeof object);
  }
  if (!object)
    tine_replay_leave("a null pointer is on the way to", "the difference");
  dprintf(STDERR_FILENO, DIFF_OBSERVED);
  say_value(&route, object);
  dprintf(STDERR_FILENO, "\n");
}

// As in the engine, this comes after the version's own exit handlers.
static void observe(void) {
  struct diff_route route;
  if (!read_route(&route))
    return;
  if (route.object >= DIFF_FIRST_PASSED)
    dprintf(STDERR_FILENO, DIFF_OBSERVED "nothing more to a stub\n");
  else if (has_returned)
    observe_from(object_numbered(route.object), route);
}

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__tine_open_output(void) { return stdout; }

// The version ends at the call that differs, since the test has no inputs for what follows.
void __tine_diff_pass(uint32_t stub, uint32_t position, uint32_t shape, uint32_t counting,
                      uint64_t count, const void *value, const void *callee) {
  static uint32_t next = DIFF_FIRST_PASSED;
  struct diff_route route;
  (void)counting, (void)count;
  if (!diff_is_call_of(compared, stub, callee) || !read_route(&route) || next++ != route.object)
    return;
  const char *name = compared->names + compared->stub_names[stub];
  if (route.kind != VALUE_CALL)
    observe_from(value, route);
  else if (position)
    dprintf(STDERR_FILENO, DIFF_OBSERVED "an argument %u, of type #%u, to %s\n", position, shape,
            name);
  else
    dprintf(STDERR_FILENO, DIFF_OBSERVED "control to %s\n", name);
  fflush(NULL);
  _exit(0);
}

void __tine_diff(const struct diff_tables *tables, int argc, char **argv, char **envp) {
  compared = tables;
  running = tine_replay_find(DIFF_RUN_OLD, &(size_t){0}) ? VERSION_OLD : VERSION_NEW;
  const struct diff_version *version = &tables->versions[running];
  tine_replay_take_by_name();
  char *arguments = version->call ? tine_replay_arguments(tables->driver) : NULL;
  atexit(observe);
  for (diff_destructor *const *destructor = version->destructors; *destructor; destructor++)
    atexit(*destructor);
  for (diff_constructor *const *constructor = version->constructors; *constructor; constructor++)
    (*constructor)(argc, argv, envp);
  if (!version->call)
    exit(version->function(argc, argv, envp));
  version->call(arguments, tine_replay_object(0));
  if (tine_replay_find(DIFF_CONFIRMING, &(size_t){0}))
    dprintf(STDERR_FILENO, DIFF_RETURNED "\n");
  has_returned = true;
  tine_replay_check_facts();
  exit(0);
}
// NOLINTEND(bugprone-reserved-identifier)
