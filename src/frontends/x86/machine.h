// The front end for x86-64 machine code. It lays out programs and shared libraries, binds them to
// the bitcode that they run with, and lifts each function to bytecode when it is first called.
// docs/internals/machine-code.md says how.
#pragma once
#include "base/error.h"
#include "base/system/folder_move.h"
#include "frontends/x86/convention.h"
#include "ir/builder/emitter.h"
#include "loader/tables.h"

#include <stdatomic.h>

// The files, and what is known of their code. The copies of a program share it.
struct machine_code;
// Where all that is in one program.
struct machine_link;

enum definer { DEFINED_NOWHERE, DEFINED_BY_RUNTIME, DEFINED_BY_USER };

// The front end that has loaded the bitcode, which is at least the runtime.
struct machine_host {
  void *context;
  // It links the runtime's definition, if that is still possible. `size` may be NULL.
  enum definer (*look_up)(void *context, const char *name, uint64_t *size);
  // Of a name that may be undefined, which the user is then told if `is_listed`.
  struct value (*address_of)(void *context, const char *name, bool is_function, bool is_listed);
  // Puts the variable of that name inside a global; or, if there is none, the name.
  void (*place)(void *context, const char *name, uint32_t global, uint64_t offset);
  void (*describe)(void *context, uint32_t function, struct prototype *prototype);
  char *(*demangle)(const char *name);
};

// files.c

// Loads these, and the libraries that they need and that neither bitcode nor the runtime stands in
// for. NULL on bad input.
struct machine_code *machine_code_open(string_vector paths, struct folder_move moved,
                                       struct error *error);
void machine_code_free(struct machine_code *code);
void machine_code_list_files(const struct machine_code *code, string_vector *paths);
bool machine_code_needs_cxx(const struct machine_code *code);
bool machine_code_has_system_library(const struct machine_code *code);
bool machine_code_has_program(const struct machine_code *code);
bool machine_code_defines(const struct machine_code *code, const char *name);

// plugins.c

// Whether some file uses the name without defining it.
bool machine_code_imports(const struct machine_code *code, const char *name);
// Takes for a plug-in each of the user's libraries that no file needs, and of whose exports no file
// and no bitcode uses any. What a plug-in exports is its own, and its constructors wait for dlopen.
void machine_code_find_plugins(struct machine_code *code,
                               bool (*is_used)(const void *context, const char *name),
                               const void *context);
// Adds one more, unless it or a library that it needs cannot be loaded.
void machine_code_add_plugin(struct machine_code *code, const char *path, struct folder_move moved);
// Calls `visit` on each span of the constants in the user's files.
void machine_code_visit_constants(const struct machine_code *code,
                                  void (*visit)(void *context, const uint8_t *bytes, size_t count),
                                  void *context);

// What is told of each file, in the terms of runtime/loader/tables.h. The first comes last.
struct library_visitor {
  void *context;
  void (*library)(void *context, enum library_kind kind, const char *path, const char *name);
  void (*symbol)(void *context, const char *name, struct value address, uint64_t size,
                 enum symbol_kind kind);
  void (*initializer)(void *context, bool is_destructor, struct value function);
};
void machine_link_visit_libraries(struct machine_link *link, const struct library_visitor *visitor);

// link.c. A program is made by calling these in order.

// Forgets what was learned for another program, and asks the host for all that the code needs.
void machine_code_prepare(struct machine_code *code, const struct machine_host *host);
// Adds the files' memory to the program, before the host has placed any variable. If `entry` is not
// NULL, __x86_main calls that function.
struct machine_link *machine_link_new(struct machine_code *code, struct program *program,
                                      struct machine_host host, const char *entry);
// The origin of the memory that each thread has its own of.
uint64_t machine_link_thread_origin(const struct machine_link *link);
// The address of what a file exports, or of a place such as "sed+0x10ed"; or 0.
struct value machine_link_export(struct machine_link *link, const char *name);
// Each has its turn. Those of the program come last, and get UINT32_MAX.
void machine_link_list_initializers(struct machine_link *link, bool are_destructors,
                                    void (*add)(void *context, uint64_t turn, uint64_t function),
                                    void *context);
// Once the host has placed all its functions, this gives keys to the rest.
void machine_link_finish(struct machine_link *link);
void machine_link_free(struct machine_link *link);

// functions.c, as in struct program_source

void machine_discover(struct machine_link *link, uint32_t key);
void machine_lower(struct machine_link *link, uint32_t function);
// The host has lowered its own. An outline leaves out the system's libraries.
bool machine_lower_reachable(struct machine_link *link, bool is_outline, const atomic_int *stop);

// addresses.c and limits.c, as in struct program_source

uint32_t machine_locate(struct machine_link *link, const char *module, uint64_t address,
                        struct error *error);
void machine_list_limits(struct machine_link *link, string_vector *sentences);

// emit/entering.c

// Branches on which kind of code a pointer leads to.
void machine_emit_test(const struct machine_link *link, struct emitter *emitter, operand target,
                       label to_bitcode, label to_machine_code);
// Emits a call from bitcode, but for its end: the caller emits the instruction that is returned,
// with any handler, and then gives it to machine_emit_results. It makes an object on the stack if
// the prototype has arguments there.
struct instruction machine_emit_call(struct machine_link *link, struct emitter *emitter,
                                     const struct prototype *prototype, operand target,
                                     const operand *arguments);
void machine_emit_results(struct emitter *emitter, const struct prototype *prototype,
                          const struct instruction *call, operand first_result);
