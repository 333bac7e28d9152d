// A connection's state machine never takes data before a login.
#include <klee/klee.h>

enum { EVENTS = 13 };
enum state { CLOSED, GREETED, OPEN, CLOSING, LOCKED };
enum event { HELLO, LOGIN, DATA, BYE, TIMEOUT };

int main(void) {
  unsigned char events[EVENTS], arguments[EVENTS];
  klee_make_symbolic(events, sizeof events, "events");
  klee_make_symbolic(arguments, sizeof arguments, "arguments");
  enum state state = CLOSED;
  unsigned failures = 0, trusted = 0, window = 0;
  for (int i = 0; i < EVENTS && state != LOCKED; i++) {
    switch (events[i]) {
    case HELLO:
      if (state != CLOSED)
        return 1;
      state = GREETED;
      break;
    case LOGIN:
      if (state != GREETED)
        return 1;
      if (arguments[i] == 42) {
        state = OPEN;
        trusted = 1;
        window = 300;
      } else if (++failures == 3)
        state = LOCKED;
      break;
    case DATA:
      if (state != OPEN)
        return 1;
      klee_assert(trusted && window <= 300);
      if (arguments[i] > window)
        state = CLOSING;
      else
        window -= arguments[i];
      break;
    case BYE:
      if (state != OPEN)
        return 1;
      state = CLOSING;
      break;
    case TIMEOUT:
      state = CLOSED;
      trusted = 0;
      break;
    default: return 1;
    }
  }
  return 0;
}
