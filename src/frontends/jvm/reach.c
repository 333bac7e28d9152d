// Finds the methods that the entry can reach, by rapid type analysis: a virtual call reaches its
// method in each class that gets objects. An outline has only the user's, and takes the JDK to call
// whatever overrides one of its own.
#include "frontends/jvm/linkage.h"

#include <string.h>

void linkage_note_made(struct linkage *linkage, struct class *class) {
  if (class && !(*map_slot(&linkage->made, (uintptr_t)class))++)
    VECTOR_PUSH(linkage->made_in_order, class);
}

void linkage_note_initialized(struct linkage *linkage, const struct class *class) {
  for (; class && class->needs_initializing; class = class_super(class)) {
    struct member *initializer = method_called(linkage->classes, class, "<clinit>", "()V");
    if (initializer)
      linkage_function(linkage, initializer);
    VECTOR_EACH (interface, class->type.interfaces)
      linkage_note_initialized(linkage, class_of_type(*interface));
  }
}

static void add_overriders(struct linkage *linkage, const struct class *made,
                           const struct class *class) {
  for (; class; class = class_super(class)) {
    bool is_all_called = linkage->is_outline && class->origin != FROM_USER;
    VECTOR_EACH (method, class->methods) {
      bool is_called = map_find(&linkage->called, (uintptr_t)method) ||
                       (is_all_called && !(method->flags & ACC_STATIC) && *method->name != '<');
      struct member *chosen = is_called ? method_select(made, method) : NULL;
      if (chosen)
        linkage_function(linkage, chosen);
    }
    VECTOR_EACH (interface, class->type.interfaces)
      add_overriders(linkage, made, class_of_type(*interface));
  }
}

// The driver makes these by reflection.
static void add_driven(struct linkage *linkage, struct class *class) {
  while (class && class->type.element)
    class = class_of_type(class->type.element);
  if (!class || class->origin != FROM_USER)
    return;
  linkage_note_made(linkage, class);
  linkage_note_initialized(linkage, class);
  VECTOR_EACH (method, class->methods)
    if (strcmp(method->name, "<init>") == 0 && !linkage->is_outline)
      linkage_function(linkage, method);
}

static void add_roots(struct linkage *linkage) {
  const struct jvm_task *task = linkage->task;
  linkage_function(linkage, task->entry);
  if (task->old_entry) {
    linkage_function(linkage, task->old_entry);
    linkage_note_initialized(linkage, task->old_entry->owner);
  }
  classes_look_from(linkage->classes, task->receiver);
  linkage_note_initialized(linkage, task->receiver);
  if (!(task->entry->flags & ACC_STATIC))
    add_driven(linkage, task->receiver);
  DESCRIPTOR_EACH (type, task->entry->descriptor)
    add_driven(linkage, class_described(linkage->classes, type));
}

bool linkage_lower_reachable(struct program_source *source, const atomic_int *stop) {
  struct linkage *linkage = (struct linkage *)source;
  struct program *program = linkage->program;
  add_roots(linkage);
  for (size_t done = 1; done < program->functions.count;) {
    for (; done < program->functions.count; done++) {
      if (stop && *stop)
        return false;
      if (!linkage->is_outline || linkage->methods.at[done]->home->origin == FROM_USER)
        program_lower(program, &program->functions.at[done]);
    }
    for (size_t i = 0; i < linkage->made_in_order.count; i++) {
      const struct class *made = linkage->made_in_order.at[i];
      if (!linkage->is_outline || made->origin == FROM_USER)
        add_overriders(linkage, made, made);
    }
  }
  return true;
}
