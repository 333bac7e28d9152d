// The front end for Java's class files. docs/internals/java.md says how it works.
#pragma once
#include "exec/builtins/builtin.h"
#include "frontends/jvm/classes/classes.h"
#include "ir/growth.h"

// How the launcher calls the entry. It is guest code, and has a method for each.
enum jvm_entry_kind { ENTRY_MAIN, ENTRY_FUZZ_TARGET, ENTRY_FUNCTION, ENTRY_VERSIONS };

// What to run. The copies of a program share it.
struct jvm_task {
  struct classes *classes;
  enum jvm_entry_kind kind;
  struct member *entry, *old_entry; // the second only for ENTRY_VERSIONS
  struct class *receiver;           // the class that was named, which may inherit the entry
  // The bounds on generated inputs.
  uint32_t longest_string, most_elements, depth;
  bool has_nulls, has_aliases;
  string_vector sources;      // files, as the user named them
  string_vector old_sources;  // the same, of the old version
  string_vector source_roots; // folders in which the others may be
};

// entry.c

// Sets the task's entry. `function` is as --function has it, or NULL. `main_class` may be NULL.
bool jvm_find_entry(struct jvm_task *task, const char *function, const char *main_class,
                    uint32_t first_root, uint32_t end_root, struct error *error);

// The entry that the task has is the old version's. It finds the new one, which must be comparable.
bool jvm_find_new_entry(struct jvm_task *task, const char *function, uint32_t first_root,
                        uint32_t end_root, struct error *error);

// program.c

// It borrows the task. NULL if Tine's runtime does not fit the JDK.
struct program *jvm_load(const struct jvm_task *task, struct terms *terms, struct error *error);

// Whether a class of the user's that has been loaded has a static field in which one call could
// leave something for the next.
bool jvm_has_static_state(const struct jvm_task *task);

// Whether a path was lost, with that detail, for a class or a member that is missing or damaged.
bool jvm_loss_is_bad_input(const char *detail);

// builtins.c

extern const struct builtin jvm_builtins[];
