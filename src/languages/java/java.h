// What a session keeps for a program in Java.
#pragma once
#include "frontends/jvm/jvm.h"
#include "languages/java/junit.h"
#include "session/session.h"

// The user's code, as the command line gives it.
struct java_inputs {
  struct names names;
  string_vector sources;      // .java files
  string_vector source_roots; // where others may be
  string_vector files; // the jars and class files under the roots, but for those just compiled
  string_vector roots; // jars and folders of classes: the operands', and then the libraries'
  size_t own_roots;
  const char *main_class; // that a manifest or the first file suggests, or NULL
  char *scratch;          // holds what was compiled
};

struct java_run {
  struct java_inputs inputs, old_inputs; // the second only for `tine diff`
  struct jvm_task task;
  struct junit junit;
  string_vector options;
  char *newest_inputs;
};

// inputs.c

bool java_recognises(string_vector operands);
// Compiles any sources. Free the inputs in any case.
bool java_inputs_read(struct java_inputs *inputs, string_vector operands, string_vector class_path,
                      const atomic_int *stop, struct error *error);
// Of two versions, the operands of one: its own, and any after the first two. The caller frees
// them.
string_vector java_version_operands(string_vector operands, bool is_old);
void java_inputs_free(struct java_inputs *inputs);

// jdk.c

#define JAVA_API "runtime/tine.jar"

// Fails, with the command that adds Java, if the JDK or Tine's own jars are missing.
bool java_is_installed(struct error *error);
// The folders of the JDK that Tine was built with, and of that or a newer one that JAVA_HOME names.
const char *java_own_jdk(void);
const char *java_newest_jdk(void);
// `arguments` are javac's sources, and any more options.
bool java_compile(const char *jdk, string_vector arguments, string_vector class_path,
                  const char *out, const atomic_int *stop, struct error *error);
// A class path with Tine's own classes and java.base. NULL on bad input.
struct classes *java_open_classes(struct error *error);

// replay.c

enum exit_status java_replay(const struct settings *settings, const struct subject *subject,
                             struct terminal *messages, struct error *error);
