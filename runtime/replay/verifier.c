// What a task of Test-Comp calls, in a native replay.
#include "replay.h"

#include <pthread.h>

static void input(void *address, size_t size, const char *name) {
  tine_replay_input(address, size, name);
}

static void assume(bool condition) { tine_replay_assume(condition); }

#include "harness/verifier_inputs.h"

void tine_replay_reach_error(void) {
  tine_replay_fail(REPLAY_ASSERTION, "reach_error() is never called");
}

VERIFIER_FUNCTION(void reach_error(void)) { tine_replay_reach_error(); }

// NOLINTNEXTLINE(bugprone-reserved-identifier)
VERIFIER_FUNCTION(void __VERIFIER_error(void)) { tine_replay_reach_error(); }

static pthread_mutex_t section = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

// NOLINTNEXTLINE(bugprone-reserved-identifier)
VERIFIER_FUNCTION(void __VERIFIER_atomic_begin(void)) { pthread_mutex_lock(&section); }

// NOLINTNEXTLINE(bugprone-reserved-identifier)
VERIFIER_FUNCTION(void __VERIFIER_atomic_end(void)) { pthread_mutex_unlock(&section); }
