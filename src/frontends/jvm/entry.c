// Chooses the method at which a run starts.
#include "base/system/file.h"
#include "base/text.h"
#include "frontends/jvm/jvm.h"

#include <string.h>

#define FUZZ_TARGET "fuzzerTestOneInput"

enum { MOST_LISTED = 8 };

typedef VECTOR(struct candidate {
  struct class *class;
  struct member *method;
}) candidate_vector;

// As --function takes it, as in "Parser.parse(String,int[])".
static void append_signature(byte_vector *text, const struct member *method) {
  static const char *const primitives[] = {"",    "boolean", "byte",  "char",  "short",
                                           "int", "long",    "float", "double"};
  text_append_format(text, "(");
  DESCRIPTOR_EACH (type, method->descriptor) {
    size_t dimensions = strspn(type, "[");
    const char *end = descriptor_skip(type) - 1, *start = end;
    while (*end == ';' && start > type + dimensions + 1 && !strchr("/$", start[-1]))
      start--;
    if (*end == ';')
      text_append(text, start, (size_t)(end - start));
    else
      text_append_format(text, "%s", primitives[strchr(PRIMITIVES, *end) - PRIMITIVES]);
    while (dimensions--)
      text_append_format(text, "[]");
    text_append_format(text, end[1] == ')' ? "" : ",");
  }
  text_append_format(text, ")");
}

static bool refuse_choice(struct classes *classes, const candidate_vector *candidates,
                          struct error *error) {
  byte_vector text = {0};
  for (size_t i = 0; i < candidates->count && i < MOST_LISTED; i++) {
    text_append_format(&text, "%s'%s.%s", i ? ", " : "",
                       class_shown_name(classes, candidates->at[i].class->name),
                       candidates->at[i].method->name);
    append_signature(&text, candidates->at[i].method);
    text_append_format(&text, "'");
  }
  fail(error, "%zu methods could be meant; name one with --function: %s%s", candidates->count,
       (const char *)text.at, candidates->count > MOST_LISTED ? " and more" : "");
  VECTOR_FREE(text);
  return false;
}

// Packages and outer classes may be left out, and a dot may stand for a dollar sign.
static bool is_class_meant(const char *name, const char *wanted, size_t length) {
  size_t own = strlen(name);
  if (length > own || (length < own && length && !strchr("/$", name[own - length - 1])))
    return false;
  for (size_t i = 0; i < length; i++)
    if (name[own - length + i] != wanted[i] &&
        !(wanted[i] == '.' && strchr("/$", name[own - length + i])))
      return false;
  return true;
}

static bool is_method_meant(const struct member *method, const char *wanted) {
  size_t length = strcspn(wanted, "(");
  if (strlen(method->name) != length || !text_starts_with(wanted, method->name) ||
      method->flags & ACC_SYNTHETIC || method->is_added)
    return false;
  byte_vector signature = {0};
  append_signature(&signature, method);
  const char *own = (const char *)signature.at, *given = wanted + length;
  while (*given && (*given == ' ' || *given == *own))
    own += *given++ != ' ';
  VECTOR_FREE(signature);
  return !*given;
}

// Those that it inherits count only if it declares none of that name.
static void add_methods(struct class *class, const char *wanted, bool inherits,
                        candidate_vector *candidates) {
  size_t before = candidates->count;
  for (struct class *each = class; each && candidates->count == before;
       each = inherits ? class_super(each) : NULL)
    VECTOR_EACH (method, each->methods)
      if (is_method_meant(method, wanted))
        VECTOR_PUSH(*candidates, (struct candidate){class, method});
}

struct search {
  struct classes *classes;
  uint32_t first_root, end_root;
  struct error unusable; // why the first class that was looked at could not be loaded
  bool has_class;
};

static void find_methods(struct search *search, const char *function,
                         candidate_vector *candidates) {
  const char *dot = memrchr(function, '.', strcspn(function, "("));
  size_t length = dot ? (size_t)(dot - function) : 0;
  VECTOR_EACH (entry, search->classes->path.entries) {
    if (entry->root < search->first_root || entry->root >= search->end_root ||
        !is_class_meant(entry->name, function, length))
      continue;
    struct class *class = class_of_entry(search->classes, entry);
    search->has_class |= class != NULL;
    if (!class && !*search->unusable.message)
      search->unusable = search->classes->failure;
    if (class && length == strlen(entry->name)) // its whole name outweighs the ends of others
      candidates->count = 0;
    add_methods(class, dot ? dot + 1 : function, dot, candidates);
    if (class && length == strlen(entry->name))
      return;
  }
}

static enum jvm_entry_kind kind_of(const struct member *method) {
  if (!(method->flags & ACC_STATIC))
    return ENTRY_FUNCTION;
  if (strcmp(method->name, FUZZ_TARGET) == 0 &&
      (text_starts_with(method->descriptor, "([B)") ||
       text_starts_with(method->descriptor,
                        "(Lcom/code_intelligence/jazzer/api/FuzzedDataProvider;)")))
    return ENTRY_FUZZ_TARGET;
  return strcmp(method->name, "main") == 0 &&
                 strcmp(method->descriptor, "([Ljava/lang/String;)V") == 0
             ? ENTRY_MAIN
             : ENTRY_FUNCTION;
}

static void find_start(struct search *search, const char *class, const char *name,
                       candidate_vector *candidates) {
  if (candidates->count)
    return;
  char *function = xformat("%s%s%s", class ? class : "", class ? "." : "", name);
  size_t kept = 0;
  find_methods(search, function, candidates);
  VECTOR_EACH (candidate, *candidates)
    if (kind_of(candidate->method) != ENTRY_FUNCTION)
      candidates->at[kept++] = *candidate;
  candidates->count = kept;
  free(function);
}

bool jvm_find_entry(struct jvm_task *task, const char *function, const char *main_class,
                    uint32_t first_root, uint32_t end_root, struct error *error) {
  struct search search = {task->classes, first_root, end_root, {""}, false};
  candidate_vector candidates = {0};
  if (function) {
    find_methods(&search, function, &candidates);
  } else {
    const char *const classes[] = {main_class, NULL};
    for (size_t i = !main_class; i < COUNT_OF(classes) && !*search.unusable.message; i++) {
      find_start(&search, classes[i], FUZZ_TARGET, &candidates);
      if (!classes[i])
        find_start(&search, "Main", "main", &candidates);
      find_start(&search, classes[i], "main", &candidates);
    }
  }
  bool is_found = candidates.count == 1;
  if (is_found) {
    task->receiver = candidates.at->class;
    task->entry = candidates.at->method;
    task->kind = kind_of(task->entry);
  } else if (candidates.count) {
    refuse_choice(task->classes, &candidates, error);
  } else if (*search.unusable.message) {
    *error = search.unusable;
  } else if (function) {
    fail(error, "the program has no method named %s%s", function,
         !search.has_class ? ", and no such class"
         : strchr(function, '(')
             ? "; give the types without their packages, as in 'f(String[],int)'"
             : "");
  } else {
    fail(error, "no class has a main or a " FUZZ_TARGET "; name a method with --function");
  }
  VECTOR_FREE(candidates);
  return is_found;
}

static bool is_comparable(const char *type) {
  return !descriptor_is_reference(type + (*type == '[')) ||
         text_starts_with(type, "Ljava/lang/String;");
}

bool jvm_find_new_entry(struct jvm_task *task, const char *function, uint32_t first_root,
                        uint32_t end_root, struct error *error) {
  task->old_entry = task->entry;
  if (!jvm_find_entry(task, function, NULL, first_root, end_root, error))
    return false;
  task->kind = ENTRY_VERSIONS;
  const char *descriptor = task->entry->descriptor;
  bool is_plain = task->entry->flags & task->old_entry->flags & ACC_STATIC &&
                  is_comparable(descriptor_result(descriptor));
  DESCRIPTOR_EACH (type, descriptor)
    is_plain &= is_comparable(type);
  if (descriptor != task->old_entry->descriptor)
    return fail(error, "%s takes or returns other types in the two versions", function);
  return is_plain ||
         fail(error,
              "in Java, tine diff compares only a static method that takes and returns primitives, "
              "strings or arrays of primitives; write one that calls %s",
              function);
}
