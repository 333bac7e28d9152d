// The kinds of finding. The engine's own are listed here, and front ends and features register
// more.
//
// A kind's number holds only within one build of Tine, so whatever is stored has its name.
#pragma once
#include "base/wire.h"

// The worst comes first. X(NAME, name, meaning, SARIF's level, code scanning's security-severity)
#define SEVERITIES(X)                                                        \
  X(CRITICAL, "critical", "memory corruption", "error", "9.0")               \
  X(HIGH, "high", "a crash, a hang or a failed check", "error", "7.0")       \
  X(MEDIUM, "medium", "an unpredictable result or a leak", "warning", "5.0") \
  X(LOW, "low", "undefined behaviour that x86 usually tolerates", "note", "2.0")

enum severity {
#define X(NAME, ...) SEVERITY_##NAME,
  SEVERITIES(X)
#undef X
      SEVERITY_COUNT
};

struct severity_row {
  const char *name, *meaning, *level, *score;
};

// X(NAME, name, the path goes on after it, severity)
#define FINDING_KINDS(X)                                     \
  X(OUT_OF_BOUNDS, "out-of-bounds", false, CRITICAL)         \
  X(NULL_DEREFERENCE, "null-dereference", false, HIGH)       \
  X(USE_AFTER_FREE, "use-after-free", false, CRITICAL)       \
  X(USE_AFTER_RETURN, "use-after-return", false, CRITICAL)   \
  X(DOUBLE_FREE, "double-free", false, CRITICAL)             \
  X(INVALID_FREE, "invalid-free", false, CRITICAL)           \
  X(READ_ONLY_WRITE, "read-only-write", false, CRITICAL)     \
  X(INVALID_CALL, "invalid-call", false, CRITICAL)           \
  X(STACK_OVERFLOW, "stack-overflow", false, HIGH)           \
  X(MEMORY_LEAK, "memory-leak", true, MEDIUM)                \
  X(UNINITIALISED_READ, "uninitialised-read", true, MEDIUM)  \
  X(DIVISION_BY_ZERO, "division-by-zero", false, HIGH)       \
  X(SIGNED_OVERFLOW, "signed-overflow", true, LOW)           \
  X(INVALID_SHIFT, "invalid-shift", true, LOW)               \
  X(UNREACHABLE, "unreachable", false, HIGH)                 \
  X(ASSERTION, "assertion", false, HIGH)                     \
  X(ABORT, "abort", false, HIGH)                             \
  X(REPORTED, "reported", false, HIGH)                       \
  X(HANG, "hang", false, HIGH)                               \
  X(DATA_RACE, "data-race", true, MEDIUM)                    \
  X(DEADLOCK, "deadlock", false, HIGH)                       \
  X(INVARIANT, "invariant", false, HIGH)                     \
  X(DIFFERENCE, "difference", false, HIGH)                   \
  X(OVERLAPPING_COPY, "overlapping-copy", true, MEDIUM)      \
  X(MISALIGNED_ACCESS, "misaligned-access", true, LOW)       \
  X(FLOAT_CAST_OVERFLOW, "float-cast-overflow", true, LOW)   \
  X(POINTER_OVERFLOW, "pointer-overflow", true, LOW)         \
  X(INVALID_POINTER_PAIR, "invalid-pointer-pair", true, LOW) \
  X(INVALID_BUILTIN, "invalid-builtin", true, MEDIUM)        \
  X(INVALID_VLA_SIZE, "invalid-vla-size", true, MEDIUM)      \
  X(THREAD_MISUSE, "thread-misuse", true, MEDIUM)            \
  X(INVALID_VALUE, "invalid-value", true, LOW)               \
  X(INVALID_ALLOCATION, "invalid-allocation", true, LOW)     \
  X(UNCAUGHT_EXCEPTION, "uncaught-exception", false, HIGH)   \
  X(PANIC, "panic", false, HIGH)

enum finding_kind {
#define X(NAME, ...) FINDING_##NAME,
  FINDING_KINDS(X)
#undef X
      CORE_KIND_COUNT // the registered ones follow
};

#define MOST_FINDING_KINDS 256U // some keys pack a kind in a byte

struct kind_row {
  const char *name;
  bool goes_on; // the path does, after a fault of this kind
  enum severity severity;
  const char *title, *meaning; // for reports; report/kinds.c has those of the engine's kinds
  unsigned weakness;           // its number in the Common Weakness Enumeration, or 0
};

// A front end's kinds exist only in its runs, where they hide any common kind of the same name.
struct kind_family {
  const char *frontend; // NULL for common kinds, such as a feature's
  const struct kind_row *rows;
  unsigned count;
  bool has_levels; // the user gives its findings levels, which stand in for severities
};

// Defines the `const struct kind_family` of that name. The linker gathers them all in a section, so
// no list needs a new entry, and nothing changes while Tine runs.
#define REGISTER_FINDING_KINDS(family, kind_rows, ...)                                           \
  const struct kind_family family = {                                                            \
      .rows = (kind_rows), .count = COUNT_OF(kind_rows), __VA_ARGS__};                           \
  __attribute__((used,                                                                           \
                 section("tine_kinds"))) static const struct kind_family *const family##_entry = \
      &family

// The kind that has this row of a family.
enum finding_kind finding_kind_of(const struct kind_family *family, unsigned row);
// Of all families.
unsigned finding_kind_count(void);

const struct kind_row *finding_kind_row(enum finding_kind kind);
const char *finding_kind_name(enum finding_kind kind);
bool finding_kind_goes_on(enum finding_kind kind);
bool finding_kind_has_levels(enum finding_kind kind);
enum severity finding_kind_severity(enum finding_kind kind);
const struct severity_row *finding_kind_severity_row(enum finding_kind kind);
// What a name means in a run of that front end, which may be NULL. False if it means nothing there.
bool finding_kind_named(const char *frontend, const char *name, enum finding_kind *kind);

void finding_kind_put(byte_vector *out, enum finding_kind kind);
enum finding_kind finding_kind_get(struct wire *wire);

// Zeroed, it is empty.
typedef struct {
  uint64_t words[MOST_FINDING_KINDS / 64];
} finding_set;

static inline bool finding_set_has(finding_set set, enum finding_kind kind) {
  return set.words[kind / 64] >> kind % 64 & 1;
}

static inline finding_set finding_set_with(finding_set set, enum finding_kind kind) {
  set.words[kind / 64] |= UINT64_C(1) << kind % 64;
  return set;
}

static inline void finding_set_add(finding_set *set, enum finding_kind kind) {
  *set = finding_set_with(*set, kind);
}

#define FINDING_SET_EACH(kind, set)                                       \
  for (enum finding_kind kind = 0; (kind) < MOST_FINDING_KINDS; (kind)++) \
    if (finding_set_has(set, kind))

finding_set finding_set_of(enum finding_kind kind);
// The kinds that a run of that front end can have. It may be NULL.
finding_set finding_set_of_frontend(const char *frontend);
// The kinds of every family whose names match a shell glob.
finding_set finding_set_matching(const char *glob);
finding_set finding_set_union(finding_set a, finding_set b);
finding_set finding_set_common(finding_set a, finding_set b);
finding_set finding_set_without(finding_set a, finding_set b);
bool finding_set_is_empty(finding_set set);
uint64_t finding_set_digest(finding_set set);
void finding_set_put(byte_vector *out, finding_set set);
finding_set finding_set_get(struct wire *wire);
