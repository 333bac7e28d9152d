// The features that the executor is given; see exec/feature.h.
#pragma once
#include "exec/executor.h"
#include "features/options.h"

// X(name) is the `struct feature` name_feature. They hear each event in this order.
#define FEATURES(X)     \
  X(reuse)              \
  X(fuzz)               \
  X(mutants)            \
  X(traces)             \
  X(interrupts)         \
  X(interrupt_points)   \
  X(devices)            \
  X(revisits)           \
  X(threads)            \
  X(thread_steps)       \
  X(coroutines)         \
  X(stack_addresses)    \
  X(driver)             \
  X(diff)               \
  X(seeds)              \
  X(index_fork)         \
  X(concolic)           \
  X(allocation_failure) \
  X(unset_marks)        \
  X(induction)          \
  X(occurrence)         \
  X(loop_bound)         \
  X(lazy)               \
  X(merge)              \
  X(prune)              \
  X(hang)               \
  X(summaries)          \
  X(recording)

enum feature_row {
#define X(name) FEATURE_##name,
  FEATURES(X)
#undef X
};

#define X(name) extern const struct feature name##_feature;
FEATURES(X)
#undef X

static inline const struct feature_options *feature_options(const struct exec *exec) {
  return exec->options.feature_options;
}

// The feature's memory in the executor.
static inline void *feature_own(const struct exec *exec, enum feature_row row) {
  return exec->features.own[row];
}

static inline bool feature_listens(const struct exec *exec, enum feature_row row) {
  return exec->features.listening >> row & 1;
}

static inline bool object_has_mark(const struct object *object, enum feature_row row) {
  return object->marks >> row & 1;
}

static inline void object_set_mark(struct object *object, enum feature_row row, bool is_on) {
  object->marks = (object->marks & ~(1U << row)) | (uint32_t)is_on << row;
}
