// tine-native-host: the program that holds the native libraries, inside the sandbox. It speaks the
// protocol of features/native/native.h on its standard input and output.
//
// Its first process loads the libraries and only supervises. A fork of that, the worker, makes the
// calls, and is replaced whenever it ends or is reset. So the libraries' addresses never change.
//
// Most of this runs in signal handlers or inside malloc, so it uses no stdio and no heap.
#pragma once
#include "features/native/native.h"

#include <stdatomic.h>
#include <sys/syscall.h>

enum { MAX_PAGES = 1 << 15, MAX_STRETCHES = 1 << 10, MAX_LIBRARIES = 256 };

// A page of the program's, which is mapped until the call ends.
struct page {
  uint64_t address;
  uint16_t from, count; // the object's bytes
  bool may_write, is_written;
};

struct stretch {
  uint64_t start, end;
  bool is_writable, is_watched;
};

struct stretches {
  size_t count;
  struct stretch at[MAX_STRETCHES];
};

// What the supervisor sees of the worker.
struct shared {
  atomic_ulong turn; // odd while the worker is not waiting for a message
  atomic_bool was_reset;
};

struct host {
  int socket;
  struct shared *shared;
  void *libraries[MAX_LIBRARIES];
  size_t library_count;
  struct native_message message;
  bool is_worker, in_call;
  unsigned effects;  // of the running call, or of loading
  bool is_unwatched; // the libraries may have state that `baseline` does not cover
  struct stretches loaded;
  uint8_t *baseline;
  size_t page_count;
  struct page pages[MAX_PAGES];
};

// It lies on the stack, where its changes are not taken for the libraries'. NULL before main.
extern struct host *host;

// channel.c

// Each uses the host's message, and ends the process if Tine has gone.
void channel_send(void);
void channel_receive(void);
// Sends a request with no bytes, and returns its answer.
const struct native_message *channel_ask(enum native_kind kind, uint64_t address, uint64_t size);
void channel_send_failure(const char *format, ...) __attribute__((format(printf, 1, 2)));
// Reports a failure, and waits to be reset.
_Noreturn void channel_give_up(const char *why);

// worker.c

_Noreturn void worker_run(void);
// Lets the dynamic linker bind what a call uses, which would look like a change of state.
void worker_warm_up(void);

// pages.c

void pages_catch_faults(void);
// Maps the object from this address on, if it is the program's, for a system call to use.
void pages_prepare(uint64_t address);
// Unmaps the pages of a block that has been freed.
void pages_drop(uint64_t address, uint64_t size);
// Hands back those that were written, and unmaps all.
void pages_return(void);

// own_memory.c

// Once, after loading.
bool own_memory_survey(void);
// Whether the libraries' variables differ from when this was last called.
bool own_memory_changed(void);
// Each replaces the host's message with its answer.
void own_memory_find(void);
void own_memory_read(void);

// system_calls.c

// A system call that is not watched. It returns the negated errno on failure.
long system_call(long number, long a, long b, long c, long d, long e, long f);
bool system_calls_watch(void);
