// Makes a program whose functions are the methods that it comes to call.
#include "base/text.h"
#include "frontends/jvm/linkage.h"
#include "ir/builder/operations.h"

#include <string.h>

// So the stack holds 65,536 calls, which is more than the JVM's usual one does.
enum { FRAME_BYTES = 128 };

static bool races_by_design(const struct class *class) {
  static const char *const prefixes[] = {"java/util/concurrent/", "java/lang/Thread",
                                         "java/lang/Class", "java/lang/invoke/", "jdk/internal/"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (text_starts_with(class->name, prefixes[i]))
      return true;
  return false;
}

uint32_t linkage_function(struct linkage *linkage, struct member *method) {
  struct program *program = linkage->program;
  uint64_t known = map_get(&program->function_by_key, method->number);
  if (known)
    return (uint32_t)known - 1;
  u32_vector widths = {0};
  if (!(method->flags & ACC_STATIC))
    VECTOR_PUSH(widths, 64);
  DESCRIPTOR_EACH (type, method->descriptor)
    VECTOR_PUSH(widths, descriptor_width(type));
  uint32_t result = descriptor_width(descriptor_result(method->descriptor));
  struct function function = {
      .name = names_intern(&program->names, method_shown_name(linkage->classes, method)),
      .parameters = program_shape(program, widths.at, (uint32_t)widths.count),
      .results = program_shape(program, &result, result != 0),
      .stack_bytes = FRAME_BYTES,
      .is_deferred = true,
      .races_by_design = races_by_design(method->owner),
      .in_runtime = method->home->origin != FROM_USER || method->owner->host,
      .is_address_taken = !(method->flags & (ACC_STATIC | ACC_PRIVATE))};
  VECTOR_FREE(widths);
  VECTOR_PUSH(linkage->methods, method);
  return program_add_function(program, method->number, function);
}

static void lower(struct program_source *source, uint32_t function) {
  lower_method((struct linkage *)source, function);
}

static void discover(struct program_source *source, uint32_t key) {
  struct linkage *linkage = (struct linkage *)source;
  struct member *method = method_keyed(linkage->classes, key);
  if (method)
    linkage_function(linkage, method);
}

static void linkage_free(struct program_source *source) {
  struct linkage *linkage = (struct linkage *)source;
  VECTOR_FREE(linkage->methods);
  VECTOR_FREE(linkage->made_in_order);
  map_free(&linkage->locations);
  map_free(&linkage->files);
  map_free(&linkage->made);
  map_free(&linkage->called);
  free(linkage);
}

static struct value add_words(struct linkage *linkage, const char *name) {
  struct program *program = linkage->program;
  program_add_global(program, 8 * (uint64_t)program->key_limit, 8,
                     program_add_site(program, (struct site){.name = name, .layout = ""}));
  return global_start(&VECTOR_LAST(program->globals));
}

static uint32_t helper(struct linkage *linkage, const char *class, const char *name) {
  struct classes *classes = linkage->classes;
  return linkage_function(linkage, method_called(classes, class_named(classes, class), name, NULL));
}

// Which method a virtual call runs shows in no function's code. So this stands in for the user's
// classes, in the program's digest.
static uint64_t digest_of_classes(struct classes *classes) {
  uint64_t digest = 0;
  VECTOR_EACH (entry, classes->path.entries)
    if (classes->path.roots.at[entry->root].origin == FROM_USER)
      digest = digest_add(digest_add_text(digest, entry->name), entry->checksum);
  return digest;
}

static void add_start(struct linkage *linkage) {
  static const char *const launchers[] = {[ENTRY_MAIN] = "main",
                                          [ENTRY_FUZZ_TARGET] = "fuzzTarget",
                                          [ENTRY_FUNCTION] = "function",
                                          [ENTRY_VERSIONS] = "versions"};
  const struct jvm_task *task = linkage->task;
  struct emitter emitter = {.program = linkage->program};
  struct argument parameters[] = {{0, 32}, {0, 64}, {0, 64}};
  VECTOR_PUSH(linkage->methods, NULL);
  emit_begin(&emitter, "start", parameters, COUNT_OF(parameters), 0);
  emit_move(&emitter, 64, parameters[2].value,
            emit_number(&emitter, digest_of_classes(linkage->classes) | UINT64_C(1) << 63));
  emit_call(&emitter, helper(linkage, MACHINE_PACKAGE "Launcher", "boot"),
            ARGUMENTS({emit_number(&emitter, task->longest_string), 32},
                      {emit_number(&emitter, task->most_elements), 32},
                      {emit_number(&emitter, task->depth), 32},
                      {emit_number(&emitter, task->has_nulls), 32},
                      {emit_number(&emitter, task->has_aliases), 32}));
  emit_call(&emitter, helper(linkage, MACHINE_PACKAGE "Launcher", launchers[task->kind]),
            ARGUMENTS({emit_number(&emitter, task->old_entry ? task->old_entry->number
                                                             : task->receiver->type.number),
                       32},
                      {emit_number(&emitter, task->entry->number), 32}, parameters[0],
                      parameters[1]));
  emit_fault(&emitter, FINDING_UNREACHABLE, "the launcher returns");
  emit_end(&emitter);
  emitter_free(&emitter);
}

static void catch_fault(struct linkage *linkage, enum finding_kind kind, const char *thrower) {
  VECTOR_PUSH(linkage->program->catchable_faults,
              (struct catchable_fault){kind, helper(linkage, MACHINE_PACKAGE "Failures", thrower)});
}

static struct program *reload(struct program_source *source, struct terms *terms, bool is_outline);

static struct linkage *linkage_new(const struct jvm_task *task, struct terms *terms) {
  struct linkage *linkage = xmalloc(sizeof *linkage);
  struct program *program = program_new(terms);
  *linkage = (struct linkage){.hooks = {.lower = lower,
                                        .discover = discover,
                                        .lower_reachable = linkage_lower_reachable,
                                        .reload = reload,
                                        .list_limits = linkage_list_limits,
                                        .free = linkage_free,
                                        .has_large_library = true},
                              .program = program,
                              .task = task,
                              .classes = task->classes};
  program->pointer_bytes = 8;
  program->types = &task->classes->types;
  program->settles_values = true;
  program->is_fuzz_target = task->kind == ENTRY_FUZZ_TARGET;
  program_set_source(program, &linkage->hooks);
  program->key_limit = class_path_limit(&task->classes->path);
  linkage->statics = add_words(linkage, "static fields");
  linkage->tables = add_words(linkage, "classes");
  VECTOR_LAST(program->globals).is_unraced = true;
  add_start(linkage);
  catch_fault(linkage, FINDING_NULL_DEREFERENCE, "nullPointer");
  catch_fault(linkage, FINDING_DIVISION_BY_ZERO, "divisionByZero");
  catch_fault(linkage, FINDING_STACK_OVERFLOW, "stackOverflow");
  return linkage;
}

// Reflection may have led the search to code that no analysis would find.
static struct program *reload(struct program_source *source, struct terms *terms, bool is_outline) {
  const struct linkage *first = (struct linkage *)source;
  struct linkage *linkage = linkage_new(first->task, terms);
  linkage->is_outline = is_outline;
  for (size_t i = 1; !is_outline && i < first->methods.count; i++)
    linkage_function(linkage, first->methods.at[i]);
  return linkage->program;
}

struct program *jvm_load(const struct jvm_task *task, struct terms *terms, struct error *error) {
  static const char *const needed[] = {"java/lang/Object", "java/lang/String", "java/lang/Class",
                                       MACHINE_PACKAGE "Launcher", MACHINE_PACKAGE "Failures"};
  for (size_t i = 0; i < COUNT_OF(needed); i++)
    if (!class_named(task->classes, needed[i])) {
      *error = task->classes->failure;
      return NULL;
    }
  return linkage_new(task, terms)->program;
}
