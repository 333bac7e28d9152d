// Starts tine-native-host, and carries the executor's messages to it.
#include "session/native_libraries.h"

#include "base/system/clock.h"
#include "base/system/file.h"
#include "command/machine.h"
#include "frontends/elf/elf.h"
#include "replay/native.h"

#include <elf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define HOST_PROGRAM "tine-native-host"

// The host ends a call that hangs. This much later, the host itself is taken to hang.
static const double GRACE_SECONDS = 10;

static bool check_library(const char *path, struct span file, struct error *error) {
  Elf64_Ehdr header;
  if (!elf_has_magic(file) || file.count < sizeof header)
    return fail(error, "--native-lib takes a shared library, and %s is no ELF file", path);
  memcpy(&header, file.at, sizeof header);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != EM_X86_64)
    return fail(error, "%s is for another architecture; --native-lib takes libraries for x86-64",
                path);
  if (elf_kind(file) == ELF_NONE)
    return fail(error, "%s is damaged", path);
  return header.e_type == ET_DYN ||
         fail(error, "--native-lib takes a shared library, and %s is %s", path,
              header.e_type == ET_REL ? "an object; link it with -shared" : "a program");
}

bool library_host_read(struct library_host *host, const struct settings *settings,
                       struct error *error) {
  byte_vector contents = {0};
  bool read = true;
  for (size_t i = 0; read && i < settings->native_libraries.count; i++) {
    const char *path = settings->native_libraries.at[i];
    read = file_read(path, &contents, error) &&
           check_library(path, (struct span){contents.at, contents.count}, error);
    size_t next = host->functions.count;
    if (read)
      elf_find_exported_functions((struct span){contents.at, contents.count}, &host->functions);
    for (; next < host->functions.count; next++)
      host->functions.at[next] = names_intern(&host->names, host->functions.at[next]);
    VECTOR_PUSH(host->paths, names_adopt(&host->names, file_absolute(path)));
  }
  VECTOR_FREE(contents);
  return read;
}

// Takes the first message that has arrived whole. One that is too long ends the conversation.
static bool take_reply(struct library_host *host, struct native_message *reply) {
  byte_vector *received = &host->received;
  if (received->count < NATIVE_HEADER_BYTES)
    return false;
  memcpy(reply, received->at, NATIVE_HEADER_BYTES);
  size_t size = native_message_size(reply);
  if (size > sizeof *reply)
    coprocess_stop(&host->process);
  if (size > sizeof *reply || received->count < size)
    return false;
  memcpy(reply, received->at, size);
  memmove(received->at, received->at + size, received->count -= size);
  return true;
}

// Before the reply to a reset, there may be word of a worker that died while it was idle.
static bool await_reply(struct library_host *host, const struct native_message *message,
                        bool skips_failures, struct native_message *reply, struct error *failure) {
  const uint8_t *text = (const uint8_t *)message;
  size_t unsent = native_message_size(message);
  double start = clock_seconds();
  while (!take_reply(host, reply) || (skips_failures && reply->kind == NATIVE_FAILED)) {
    bool is_late =
        host->max_seconds > 0 && clock_seconds() - start > host->max_seconds + GRACE_SECONDS;
    // A new process would have other addresses than those that the paths hold.
    if (is_late || *host->stop || !host->process.child ||
        !coprocess_exchange(&host->process, &text, &unsent, &host->received)) {
      coprocess_stop(&host->process);
      return fail(failure,
                  is_late ? NATIVE_TOO_SLOW : "ended the process that holds the libraries");
    }
  }
  host->seconds += clock_seconds() - start;
  return reply->kind != NATIVE_FAILED || fail(failure, "%.*s", (int)reply->count, reply->bytes);
}

static bool load(struct library_host *host, struct error *error);

// A worker is a fork of the process that loaded the libraries, and needs a copy of its own.
static bool start_own(struct library_host *host, struct error *failure) {
  close(host->process.socket);
  host->process = (struct coprocess){0};
  host->owner = getpid();
  struct error cause;
  return (sandbox_start(&host->sandbox, &host->words, &host->variables, &host->process, &cause) &&
          load(host, &cause)) ||
         fail(failure, "was not run: %s", cause.message);
}

static bool exchange(void *context, struct native_message *message, struct error *failure) {
  struct library_host *host = context;
  if (host->process.child && host->owner != getpid() && !start_own(host, failure))
    return false;
  if (!host->process.child)
    return fail(failure, "was not run, as the process that held the libraries has ended");
  if (message->kind != NATIVE_ANSWER)
    host->seconds = 0;
  if (host->max_seconds > 0 && host->seconds > host->max_seconds)
    return fail(failure, NATIVE_TOO_SLOW);
  struct native_message reply = {0};
  if (!await_reply(host, message, message->kind == NATIVE_RESET, &reply, failure))
    return false;
  memcpy(message, &reply, native_message_size(&reply));
  return true;
}

static const char *inside(struct library_host *host, const char *name) {
  return names_adopt(&host->names, file_join(host->sandbox.inside, name));
}

// Fills the sandbox, and gives the host's command line.
static bool furnish(struct library_host *host, string_vector *words, struct error *error) {
  char *program = machine_resource("runtime/" HOST_PROGRAM);
  bool furnished = sandbox_import(&host->sandbox, program, HOST_PROGRAM, error);
  free(program);
  VECTOR_PUSH(*words, inside(host, HOST_PROGRAM));
  VECTOR_PUSH(*words, names_adopt(&host->names, xformat("%f", host->max_seconds)));
  struct native imported = {0};
  furnished = furnished && native_import_libraries(&imported, &host->paths, &host->sandbox, error);
  for (size_t i = 0; furnished && i < host->paths.count; i++)
    VECTOR_PUSH(*words,
                inside(host, names_adopt(&host->names, native_library_name(host->paths.at[i]))));
  return furnished;
}

static bool launch(struct library_host *host, const string_vector *environment, bool isolated,
                   struct error *error) {
  struct sandbox_options options = {
      .isolated = isolated, .guests = "native libraries", .stop = host->stop};
  byte_vector shared_files = {0};
  mode_t mask = umask(0); // the sandbox sets its own
  umask(mask);
  bool launched = sandbox_open(&host->sandbox, &options, &shared_files, error) &&
                  furnish(host, &host->words, error);
  umask(mask);
  if (launched) {
    VECTOR_EACH (variable, *environment)
      VECTOR_PUSH(host->variables, *variable);
    VECTOR_PUSH(host->variables,
                names_adopt(&host->names, xformat("LD_LIBRARY_PATH=%s", host->sandbox.inside)));
    host->owner = getpid();
    launched = sandbox_start(&host->sandbox, &host->words, &host->variables, &host->process, error);
  }
  VECTOR_FREE(shared_files);
  return launched;
}

static bool load(struct library_host *host, struct error *error) {
  struct native_message message = {.kind = NATIVE_RESET}, reply = {0};
  struct error cause;
  if (await_reply(host, &message, false, &reply, &cause) || *host->stop) {
    host->hook.load_effects = (unsigned)reply.number;
    return true;
  }
  if (!host->process.child)
    return fail(error, "a native library crashed, exited or hung while it was being loaded");
  // The user knows the file by its name alone.
  size_t length = strlen(host->sandbox.inside);
  bool has_folder = strncmp(cause.message, host->sandbox.inside, length) == 0;
  return fail(error, "a native library cannot be loaded: %s",
              cause.message + (has_folder ? length + 1 : 0));
}

bool library_host_start(struct library_host *host, const struct settings *settings,
                        const string_vector *environment, unsigned pointer_bytes,
                        const atomic_int *stop, struct error *error) {
  if (!host->paths.count)
    return true;
  if (pointer_bytes != sizeof(uint64_t))
    return modes_combine(MODE(NATIVE) | MODE(32_BITS), error);
  host->stop = stop;
  host->max_seconds = settings->native_seconds;
  host->hook =
      (struct native_libraries){.context = host,
                                .exchange = exchange,
                                .tries = (uint32_t)min_u64(settings->native_tries, UINT32_MAX)};
  return launch(host, environment, !settings->no_sandbox, error) ? load(host, error) : *stop != 0;
}

// Killing bubblewrap would leave its children for init to collect, which not every container's
// does.
static void let_finish(struct library_host *host) {
  const uint8_t *nothing = NULL;
  size_t unsent = 0;
  double deadline = clock_seconds() + 1;
  coprocess_close_input(&host->process);
  while (clock_seconds() < deadline &&
         coprocess_exchange(&host->process, &nothing, &unsent, &host->received)) {
  }
}

void library_host_close(struct library_host *host) {
  if (host->process.child)
    let_finish(host);
  coprocess_stop(&host->process);
  sandbox_close(&host->sandbox);
  VECTOR_FREE(host->words);
  VECTOR_FREE(host->variables);
  VECTOR_FREE(host->received);
  VECTOR_FREE(host->functions);
  VECTOR_FREE(host->paths);
  names_free(&host->names);
}
