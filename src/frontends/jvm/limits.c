// What a verdict on Java rests on, and which losses are the input's fault.
#include "base/system/file.h"
#include "frontends/jvm/linkage.h"
#include "frontends/jvm/lower/opcodes.h"

#include <string.h>

bool jvm_loss_is_bad_input(const char *detail) {
  return (file_has_suffix(detail, " is missing") && !strstr(detail, " java.")) ||
         strstr(detail, ".class in ") || strstr(detail, " is damaged") ||
         strstr(detail, " supertype");
}

bool jvm_has_static_state(const struct jvm_task *task) {
  VECTOR_EACH (class, task->classes->loaded) {
    if ((*class)->origin != FROM_USER)
      continue;
    VECTOR_EACH (field, (*class)->fields)
      if ((field->flags & (ACC_STATIC | ACC_SYNTHETIC | ACC_ENUM)) == ACC_STATIC &&
          (!(field->flags & ACC_FINAL) || (descriptor_is_reference(field->descriptor) &&
                                           strcmp(field->descriptor, "Ljava/lang/String;") != 0)))
        return true;
  }
  return false;
}

static void add(struct linkage *linkage, string_vector *sentences, char *sentence) {
  VECTOR_PUSH(*sentences, names_adopt(&linkage->program->names, sentence));
}

static bool is_called(struct linkage *linkage, const char *class, const char *name,
                      const char *descriptor) {
  const struct member *method =
      method_called(linkage->classes, class_named(linkage->classes, class), name, descriptor);
  return method && map_find(&program_outline(linkage->program)->function_by_key, method->number);
}

static bool reads_arguments(const struct member *main) {
  struct reader code = method_code(main).instructions;
  for (struct reader rest = code; reader_has_more(&rest);)
    if (opcode_decode(code, &rest).opcode == JVM_ALOAD_0)
      return true;
  return false;
}

void linkage_list_limits(struct program_source *source, string_vector *sentences) {
  struct linkage *linkage = (struct linkage *)source;
  const struct jvm_task *task = linkage->task;
  if (task->kind == ENTRY_VERSIONS) {
    add(linkage, sentences,
        xformat("a string has at most %u characters, and an array %u elements; --max-elements sets "
                "these",
                task->longest_string, task->most_elements));
    add(linkage, sentences,
        xstrdup("only the result, the class of an exception, and after a return the arguments are "
                "compared; output and static fields are not"));
    add(linkage, sentences, xstrdup("no two arguments are the same array"));
  } else if (task->kind == ENTRY_FUNCTION) {
    add(linkage, sentences,
        xformat("a string has at most %u characters, an array of numbers %u elements, and any "
                "other array or "
                "a collection %u; --max-elements sets these",
                task->longest_string, task->most_elements,
                (uint32_t)min_u64(task->most_elements, 3)));
    add(linkage, sentences,
        xformat("objects are as their constructors and at most %u earlier calls make them, but for "
                "the fields that are inputs, and are "
                "linked at most %u deep; static fields are as their classes set them",
                task->depth - (task->depth > 0), task->depth));
    add(linkage, sentences,
        xstrdup("an input of a general type of the JDK, such as Object or List, is one of a few "
                "kinds; other subclasses are those of the program that a caller can name; sets and "
                "keys hold no null; an array has the type that is declared, and a string is "
                "interned, as a literal is"));
    if (!task->has_aliases)
      add(linkage, sentences, xstrdup("no two inputs are the same object"));
    if (!task->has_nulls)
      add(linkage, sentences, xstrdup("no input is null"));
    if (class_attribute(task->entry->home, task->entry->attributes, "Exceptions").at)
      add(linkage, sentences, xstrdup("an exception that the method declares is no bug"));
  } else if (is_called(linkage, "org/sosy_lab/sv_benchmarks/Verifier", "nondetString", NULL) ||
             is_called(linkage, "tine/Tine", "anyString",
                       "(Ljava/lang/String;)Ljava/lang/String;")) {
    add(linkage, sentences,
        xformat("an input string has at most %u characters; --max-elements sets that",
                task->longest_string));
  }
  if (task->kind == ENTRY_MAIN && reads_arguments(task->entry))
    add(linkage, sentences, xstrdup("the program's arguments are those that were given"));
  if (is_called(linkage, "java/security/SecureRandom", "<init>", "()V") ||
      is_called(linkage, "java/util/SplittableRandom", "<init>", "()V") ||
      is_called(linkage, "java/util/UUID", "randomUUID", NULL) ||
      is_called(linkage, "java/util/concurrent/ThreadLocalRandom", "current", NULL))
    add(linkage, sentences,
        xstrdup("SecureRandom, SplittableRandom, ThreadLocalRandom and random UUIDs give the same "
                "numbers in every run"));
  add(linkage, sentences, xstrdup("the heap never fills, and the stack holds 65,536 calls"));
}
