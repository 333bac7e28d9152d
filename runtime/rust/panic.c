// Decides whether a panic is a finding: it is, unless it will be caught under the user's own code.
#include "compiler/exceptions.h"
#include "engine.h"

#include <string.h>

static bool is_fatal(void) {
  for (unsigned pad = 0;; pad++)
    for (unsigned index = 0;; index++) {
      const void *word = __tine_clause(pad, index);
      if (!word)
        return !__tine_pad_is_users(pad);
      if (word == (void *)CLAUSES_END)
        break;
      if ((uintptr_t)word <= CLAUSES_NO_PAD)
        return true;
    }
}

// Formatting a message that holds inputs would fork.
void __tine_rust_panic_begins(void) {
  if (is_fatal())
    __tine_will_fail("panic");
}

// The first paragraph says what has happened, and the library's later ones only give advice.
void __tine_rust_report_if_fatal(const char *message, size_t length) {
  if (!is_fatal())
    return;
  char text[200] = "";
  memcpy(text, message, length < sizeof text ? length : sizeof text - 1);
  for (char *at = text; *at; at++)
    if (at[0] == '\n' && at[1] == '\n')
      at[0] = at[1] = '\0';
  __tine_fail("panic", text);
}

// The program may have replaced the hook, or resumed a panic.
void __rust_check_raise(struct unwind_exception *exception) {
  if (memcmp(&exception->language, "MOZ\0RUST", sizeof exception->language) == 0 && is_fatal())
    __tine_fail("panic", "the thread panics");
}
