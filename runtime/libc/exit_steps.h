// The work that exit() has to do on this path.
//
// Every path runs exit(), so a step is filled in only once it is needed. A program that never
// prints or calls atexit neither runs nor links that code. All that exit() reads is in one object,
// since a path's first access to each object is slow.
#pragma once
#include <stdbool.h>
#include <stddef.h>

struct exit_steps {
  void (*run_handlers)(int status);
  void (*end_plugins)(void);
  void (*flush_streams)(void);
  size_t destructors_left;
  bool has_begun, is_in_fuzz_target;
};

extern struct exit_steps __exit_steps;
// Runs the handlers of exit whose function or argument a library holds, since it is to be unloaded.
void __run_handlers_of(bool (*holds)(const void *library, const void *address), const void *library)
    __attribute__((__weak__));
// Destroys the running thread's own variables. It is linked only if there may be any.
void __destroy_thread_locals(void) __attribute__((__weak__));
