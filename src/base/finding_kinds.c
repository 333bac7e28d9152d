#include "base/finding_kinds.h"

#include "base/map.h"

#include <assert.h>
#include <fnmatch.h>
#include <string.h>

#define X(NAME, own_name, path_goes_on, level) \
  {.name = (own_name), .goes_on = (path_goes_on), .severity = SEVERITY_##level},
static const struct kind_row core_rows[] = {FINDING_KINDS(X)};
#undef X

static const struct kind_family core = {.rows = core_rows, .count = CORE_KIND_COUNT};

// The linker defines these, unless nothing is registered.
extern const struct kind_family *const first_family[] __asm__("__start_tine_kinds")
    __attribute__((weak));
extern const struct kind_family *const end_of_families[] __asm__("__stop_tine_kinds")
    __attribute__((weak));

#define FAMILIES_EACH(family)                                                               \
  for (const struct kind_family *const *family = first_family; (family) != end_of_families; \
       (family)++)

// With no family, it gives the number of all kinds.
enum finding_kind finding_kind_of(const struct kind_family *family, unsigned row) {
  unsigned before = CORE_KIND_COUNT;
  FAMILIES_EACH (other) {
    if (*other == family)
      break;
    before += (*other)->count;
  }
  assert(before + row < MOST_FINDING_KINDS);
  return before + row;
}

unsigned finding_kind_count(void) { return finding_kind_of(NULL, 0); }

// Turns a kind into its row of the family that is returned.
static const struct kind_family *locate(enum finding_kind *kind) {
  const struct kind_family *family = &core;
  for (const struct kind_family *const *next = first_family; *kind >= family->count;
       family = *next++) {
    assert(next != end_of_families);
    *kind -= family->count;
  }
  return family;
}

static const char *frontend_of(enum finding_kind kind) { return locate(&kind)->frontend; }

const struct kind_row *finding_kind_row(enum finding_kind kind) {
  const struct kind_family *family = locate(&kind);
  return &family->rows[kind];
}

const char *finding_kind_name(enum finding_kind kind) { return finding_kind_row(kind)->name; }

bool finding_kind_goes_on(enum finding_kind kind) { return finding_kind_row(kind)->goes_on; }

bool finding_kind_has_levels(enum finding_kind kind) { return locate(&kind)->has_levels; }

enum severity finding_kind_severity(enum finding_kind kind) {
  return finding_kind_row(kind)->severity;
}

const struct severity_row *finding_kind_severity_row(enum finding_kind kind) {
#define X(NAME, ...) {__VA_ARGS__},
  static const struct severity_row rows[] = {SEVERITIES(X)};
#undef X
  return &rows[finding_kind_severity(kind)];
}

static bool find_in(const struct kind_family *family, const char *name, enum finding_kind *kind) {
  for (unsigned row = 0; row < family->count; row++)
    if (strcmp(family->rows[row].name, name) == 0) {
      *kind = family == &core ? row : finding_kind_of(family, row);
      return true;
    }
  return false;
}

bool finding_kind_named(const char *frontend, const char *name, enum finding_kind *kind) {
  FAMILIES_EACH (family) {
    const char *owner = (*family)->frontend;
    if ((frontend && owner ? strcmp(frontend, owner) == 0 : frontend == owner) &&
        find_in(*family, name, kind))
      return true;
  }
  return frontend ? finding_kind_named(NULL, name, kind) : find_in(&core, name, kind);
}

void finding_kind_put(byte_vector *out, enum finding_kind kind) {
  wire_put_text(out, frontend_of(kind));
  wire_put_text(out, finding_kind_name(kind));
}

enum finding_kind finding_kind_get(struct wire *wire) {
  const char *frontend = wire_get_optional(wire);
  enum finding_kind kind = 0;
  if (!finding_kind_named(frontend, wire_get_text(wire), &kind))
    wire_fail(wire);
  return kind;
}

finding_set finding_set_of(enum finding_kind kind) {
  return finding_set_with((finding_set){0}, kind);
}

finding_set finding_set_of_frontend(const char *frontend) {
  finding_set set = {0};
  for (enum finding_kind kind = 0, meant; kind < finding_kind_count(); kind++)
    if (finding_kind_named(frontend, finding_kind_name(kind), &meant))
      finding_set_add(&set, meant);
  return set;
}

finding_set finding_set_matching(const char *glob) {
  finding_set set = {0};
  for (enum finding_kind kind = 0; kind < finding_kind_count(); kind++)
    if (fnmatch(glob, finding_kind_name(kind), 0) == 0)
      finding_set_add(&set, kind);
  return set;
}

finding_set finding_set_union(finding_set a, finding_set b) {
  for (size_t i = 0; i < COUNT_OF(a.words); i++)
    a.words[i] |= b.words[i];
  return a;
}

finding_set finding_set_without(finding_set a, finding_set b) {
  for (size_t i = 0; i < COUNT_OF(a.words); i++)
    a.words[i] &= ~b.words[i];
  return a;
}

finding_set finding_set_common(finding_set a, finding_set b) {
  return finding_set_without(a, finding_set_without(a, b));
}

bool finding_set_is_empty(finding_set set) {
  return memcmp(&set, &(finding_set){0}, sizeof set) == 0;
}

uint64_t finding_set_digest(finding_set set) {
  uint64_t digest = 0;
  FINDING_SET_EACH (kind, set)
    digest += digest_add_text(0, finding_kind_name(kind));
  return digest;
}

void finding_set_put(byte_vector *out, finding_set set) {
  FINDING_SET_EACH (kind, set) {
    wire_put(out, true);
    finding_kind_put(out, kind);
  }
  wire_put(out, false);
}

finding_set finding_set_get(struct wire *wire) {
  finding_set set = {0};
  while (wire_get(wire))
    finding_set_add(&set, finding_kind_get(wire));
  return set;
}
