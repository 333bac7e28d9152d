// The work that exit() has to do on this path.
//
// Every path runs exit(), so a step is filled in only once it is needed. A program that never
// prints or calls atexit neither runs nor links that code.
#pragma once

struct exit_steps {
  void (*run_handlers)(int status);
  void (*flush_streams)(void);
};

extern struct exit_steps __exit_steps;
