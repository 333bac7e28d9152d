// Says what a plan takes for granted.
#include "frontends/llvm/driver/planner.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_GUESSES = 24 }; // a library's types can have hundreds of pointers

static void add(struct planner *planner, char *sentence) {
  VECTOR_PUSH(planner->driver->assumptions, names_adopt(&planner->driver->types.names, sentence));
}

// Frees the predicate.
static void add_about(struct planner *planner, const struct c_leaf *leaf, char *predicate) {
  bool is_new = leaf->member && !(*map_slot(&planner->described, (uintptr_t)leaf->member))++;
  if (is_new && (leaf->holder == planner->driver->arguments || ++planner->guesses <= MAX_GUESSES)) {
    const char *tag = leaf->holder->name ? strchr(leaf->holder->name, ' ') + 1 : "";
    add(planner, xformat("'%s%s%s' %s", tag, *tag ? "." : "", leaf->member->name, predicate));
  }
  free(predicate);
}

static char *describe(const struct planner *planner, const struct role *role) {
  const char *unit = c_plain(role->element)->size <= 1 ? "bytes" : "elements";
  switch (role->kind) {
  case SLOT_STRING: return xstrdup("is a string, with no room after its NUL");
  case SLOT_BUFFER:
    return xformat("has room for %" PRIu64 " bytes, and starts as a string of up to %d",
                   role->count, DRIVER_BUFFER_LENGTH);
  case SLOT_ARRAY: return xformat("points at exactly '%s' %s", role->length->name, unit);
  case SLOT_FIXED: return xformat("points at %" PRIu64 " %s", role->count, unit);
  case SLOT_FUNCTION: return xstrdup("is a function that returns any value and does nothing else");
  case SLOT_STREAM:
    return xstrdup(planner->driver->options->compares ? "is standard output"
                                                      : "is a stream on /dev/null");
  default: return xstrdup("points at one object, not at an array");
  }
}

void assume_role(struct planner *planner, const struct c_leaf *leaf, const struct role *role) {
  // That a pointer to a structure leads to one is said once, of all of them.
  if (role->kind != SLOT_OBJECT || role->is_chosen || c_plain(role->element)->kind != C_STRUCT)
    add_about(planner, leaf, describe(planner, role));
}

void assume_bounded(struct planner *planner, const struct c_leaf *leaf,
                    const struct c_member *length) {
  add_about(planner, leaf, xformat("is from 0 to '%s'", length->name));
}

static bool has(const struct planner *planner, enum slot_kind kind) {
  return planner->kinds >> kind & 1;
}

static void assume_lengths(struct planner *planner) {
  const struct driver *driver = planner->driver;
  byte_vector text = {0};
  text_append_format(&text, "strings and arrays have at most %u elements",
                     driver->header.max_elements);
  for (uint32_t i = 0; i < planner->long_count; i++)
    text_append_format(&text, "%s%" PRIu64, i ? ", " : "; a few were tried with ",
                       driver->values.at[planner->first_long + i]);
  add(planner, text_take(&text));
}

static void assume_pointers(struct planner *planner) {
  static const char *const nulls[] = {
      [NULLS_LIKELY] = "only a pointer to one object is null where the code does not test for that",
      [NULLS_TESTED] = "a pointer is null only if the code's first use of it tests for that"};
  static const char *const aliases[] = {
      [ALIASES_LIKELY] = ("strings, arrays and the links of linked structures share no memory, "
                          "except in a few cases where the code compares them"),
      [ALIASES_ALL] = "pointers share only a whole object of the same type, in the same role",
      [ALIASES_NONE] = "no two pointers share an object"};
  const struct driver_options *options = planner->driver->options;
  if (has(planner, SLOT_OBJECT))
    add(planner,
        xstrdup("unless it is listed, a pointer leads to one object, in a heap block of its own"));
  if (planner->has_linked)
    add(planner, xformat("linked structures are at most %u deep", planner->driver->header.depth));
  bool has_other = planner->kinds >> (SLOT_OBJECT + 1);
  if (options->nulls == NULLS_TESTED || (options->nulls == NULLS_LIKELY && has_other))
    add(planner, xstrdup(nulls[options->nulls]));
  add(planner, xstrdup(aliases[options->aliases]));
}

static void assume_stub(struct planner *planner, const struct stub *stub) {
  byte_vector text = {0};
  text_append_format(&text, "%s is a stub, which returns any value", stub->signature.name);
  VECTOR_EACH (output, planner->driver->stubs)
    if (stub_writes(planner->driver, stub, output))
      text_append_format(&text, ", writes any value through its parameter %u", output->parameter);
  text_append_format(&text, " and does nothing else");
  add(planner, text_take(&text));
}

void assume_the_rest(struct planner *planner) {
  const struct driver *driver = planner->driver;
  if (planner->guesses > MAX_GUESSES)
    add(planner, xformat("%zu more members are guessed at in the same ways",
                         planner->guesses - MAX_GUESSES));
  if (planner->kinds >> SLOT_OBJECT)
    assume_pointers(planner);
  if (has(planner, SLOT_STRING) || has(planner, SLOT_ARRAY))
    assume_lengths(planner);
  if (planner->has_flexible)
    add(planner, xformat("a flexible array member has %u elements, and no length beside it is more",
                         driver->header.max_elements));
  if (has(planner, SLOT_TEXT))
    add(planner, xstrdup("an array of char ends with a NUL"));
  if (has(planner, SLOT_ENUM) || has(planner, SLOT_MASK))
    add(planner, xstrdup("an enumeration has one of its named values, or a set of its flags"));
  VECTOR_EACH (stub, driver->stubs)
    if (!stub->is_callback && !stub->parameter)
      assume_stub(planner, stub);
  if (driver->signature.type)
    add(planner, xformat("%s is called once, while static variables have their initial values",
                         driver->signature.name));
}
