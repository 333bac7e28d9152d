// The libraries that --native-lib names, in a process of their own inside the sandbox.
#pragma once
#include "base/system/coprocess.h"
#include "command/command.h"
#include "features/native/native.h"
#include "replay/sandbox/sandbox.h"

// A zeroed one has no libraries.
struct library_host {
  string_vector paths;     // absolute
  string_vector functions; // all that they define
  struct native_libraries hook;

  struct names names;
  struct sandbox sandbox;
  string_vector words, variables; // that start the process
  struct coprocess process;
  pid_t owner; // which started it
  byte_vector received;
  double max_seconds, seconds; // for a call, and what the present one has taken
  const atomic_int *stop;
};

// Checks the files, and lists their functions. Close the host in any case.
bool library_host_read(struct library_host *host, const struct settings *settings,
                       struct error *error);
// Loads the libraries, if there are any, for a program with these variables and pointers.
bool library_host_start(struct library_host *host, const struct settings *settings,
                        const string_vector *environment, unsigned pointer_bytes,
                        const atomic_int *stop, struct error *error);
void library_host_close(struct library_host *host);
