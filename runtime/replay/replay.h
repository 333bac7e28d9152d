// The inside of the replay library, which gives a natively built harness the inputs of one test.
//
// It is linked into the user's program, so it exports only prefixed names, never calls malloc, and
// works uninstrumented under each sanitizer.
#pragma once
#include "protocol.h"

#include <stdbool.h>
#include <stddef.h>

// A harness may define any function of the API itself, as it may under the engine.
#define API __attribute__((weak))
#define UNUSED __attribute__((unused))

// Reads the environment. It runs before the program's own constructors.
void tine_replay_start(void);
bool tine_replay_has_test(void);
// The value that REPLAY_FAILED_ALLOCATIONS had, or "".
const char *tine_replay_failed_allocations(void);

// Whether the test has another input, and it has that name.
bool tine_replay_is_next(const char *name);
// Each of these takes the test's next input, which must have the same name and size.
void tine_replay_input(void *address, size_t size, const char *name);
int tine_replay_int(const char *name);
int tine_replay_range(int begin, int end, const char *name);

// From now on, inputs whose names start with '#' are passed over, and can only be found.
void tine_replay_expect_objects(void);
// From now on, each call takes the first input of its name that has not been taken, since the test
// holds those of two versions.
void tine_replay_take_by_name(void);
// The bytes of the input that has the name, wherever it is; NULL and 0 if there is none.
const void *tine_replay_find(const char *name, size_t *size);
// Ends a run that does not go as its test says.
_Noreturn void tine_replay_leave(const char *why, const char *what);

void tine_replay_assume(bool condition);
// `beginning` is REPLAY_ASSERTION, REPLAY_REPORTED or REPLAY_INVARIANT.
_Noreturn void tine_replay_fail(const char *beginning, const char *message);
// The error of a task of Test-Comp.
_Noreturn void tine_replay_reach_error(void);
// Tells `tine replay`, once, why this run need not do what was predicted.
void tine_replay_may_differ(const char *why);
// The engine answers these two differently.
bool tine_replay_is_symbolic(void);
bool tine_replay_is_replay(void);
