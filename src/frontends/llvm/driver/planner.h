// What the files of this folder share while a plan is made.
#pragma once
#include "frontends/llvm/driver/driver.h"

enum {
  UNTYPED_BYTES = 64, // what a pointer to no known type leads to
  LEAST_BUFFER_BYTES = 256,
};

struct planner {
  struct driver *driver;
  const struct c_type *byte;
  struct map shapes;    // from a plain type to its number plus 1
  struct map callbacks; // from a member, or a function's type, to its stub's number plus 1
  struct map linked;    // from a plain type to 1, or to 2 if it is linked
  struct map obeyed;    // the --pointer options that named something
  struct map described; // the members that an assumption tells of
  size_t guesses;
  uint32_t first_long, long_count; // the lengths over the limit that are tried, among the values
  uint32_t kinds;                  // one bit for each kind of slot in an input
  bool has_linked, has_flexible;
  bool failed;
  struct error *error;
};

// roles.c

bool planner_is_linked(struct planner *planner, const struct c_type *type);
// `member` is a pointer in `holder`. Both are NULL for a pointer of that type with no name.
struct role role_of(struct planner *planner, const struct c_type *holder,
                    const struct c_member *member, const struct c_type *pointer);
// Whether `member` says how much is in use of the room that `length` gives `pointer`.
bool role_is_bounded(const struct c_member *member, const struct c_member *pointer,
                     const struct c_member *length);
// Whether the member's name is that of a length.
bool role_is_length(const struct c_member *member);

// assumptions.c

void assume_role(struct planner *planner, const struct c_leaf *leaf, const struct role *role);
void assume_bounded(struct planner *planner, const struct c_leaf *leaf,
                    const struct c_member *length);
// The last ones, once the plan is whole.
void assume_the_rest(struct planner *planner);
