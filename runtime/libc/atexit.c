// Functions that exit() calls, the latest first.
#include "engine.h"
#include "libc/exit_steps.h"
#include "unused.h"
#include <features.h>

// Exactly one of the three functions is set.
struct handler {
  struct handler *earlier;
  void (*plain)(void);
  void (*with_argument)(void *);
  void (*with_status)(int, void *);
  void *argument;
};

static struct handler *latest;

weak void *__dso_handle;

static void run_one(struct handler **link, int status) {
  struct handler handler = **link;
  __tine_free(*link);
  *link = handler.earlier;
  if (handler.with_status)
    handler.with_status(status, handler.argument);
  else if (handler.with_argument)
    handler.with_argument(handler.argument);
  else
    handler.plain();
}

static void run_handlers(int status) {
  while (latest)
    run_one(&latest, status);
}

// A handler may add others, or unload another library.
void __run_handlers_of(bool (*holds)(const void *library, const void *address),
                       const void *library) {
  for (struct handler **link = &latest; *link;) {
    const struct handler *handler = *link;
    if (holds(library, handler->plain) || holds(library, handler->with_argument) ||
        (handler->with_argument && holds(library, handler->argument))) {
      run_one(link, 0);
      link = &latest;
    } else {
      link = &(*link)->earlier;
    }
  }
}

static int add_handler(struct handler handler) {
  handler.earlier = latest;
  latest = __tine_allocate(sizeof handler, _Alignof(struct handler), TINE_NEVER_FAILS);
  *latest = handler;
  __exit_steps.run_handlers = run_handlers;
  return 0;
}

int atexit(void (*function)(void)) { return add_handler((struct handler){.plain = function}); }

int on_exit(void (*function)(int, void *), void *argument) {
  return add_handler((struct handler){.with_status = function, .argument = argument});
}

int __cxa_atexit(void (*function)(void *), void *argument, UNUSED void *library) {
  return add_handler((struct handler){.with_argument = function, .argument = argument});
}
