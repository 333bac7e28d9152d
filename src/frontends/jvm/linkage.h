// One program's view of the classes: which methods are its functions, and what its code has named.
#pragma once
#include "frontends/jvm/jvm.h"

#define MACHINE_PACKAGE "tine/machine/"

struct linkage {
  struct program_source hooks;
  struct program *program;
  const struct jvm_task *task;
  struct classes *classes;
  // Two variables, with a word for each number of the class path. The first has the static fields,
  // and the second the words of types and strings.
  struct value statics, tables;
  VECTOR(struct member *) methods; // by function
  struct map locations, files;
  struct map made, called; // the classes that get objects, and the methods of virtual calls
  VECTOR(struct class *) made_in_order;
  bool is_outline;
};

// program.c

uint32_t linkage_function(struct linkage *linkage, struct member *method);

// reach.c

void linkage_note_made(struct linkage *linkage, struct class *class);
void linkage_note_initialized(struct linkage *linkage, const struct class *class);
bool linkage_lower_reachable(struct program_source *source, const atomic_int *stop);

// limits.c

void linkage_list_limits(struct program_source *source, string_vector *sentences);

// locations.c

// As in "java.util.ArrayList.add".
const char *method_shown_name(struct classes *classes, const struct member *method);
// Code that is hidden counts for no coverage.
uint32_t linkage_location(struct linkage *linkage, const struct member *method, uint32_t line,
                          bool is_hidden);

// lower/method.c

void lower_method(struct linkage *linkage, uint32_t function);
