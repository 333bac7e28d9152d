// A state machine whose states are separate objects. Following a pointer that input has chosen is
// a fork, so each step multiplies the paths. The repair keeps the states in a table, by number.
#include <tine.h>

enum { STATES = 4, STEPS = 9 };

#ifdef REPAIRED
typedef unsigned char state;
static const state next[STATES][4] = {{0, 1, 2, 3}, {2, 3, 0, 1}, {3, 0, 1, 2}, {1, 2, 3, 0}};
static const state start = 0;

static state advance(state from, unsigned char symbol) { return next[from][symbol & 3]; }
static int level(state at) { return at; }
#else
typedef const struct node {
  const struct node *next[4];
  int level;
} *state;
static const struct node idle, warm, busy, full;
static const struct node idle = {{&idle, &warm, &busy, &full}, 0};
static const struct node warm = {{&busy, &full, &idle, &warm}, 1};
static const struct node busy = {{&full, &idle, &warm, &busy}, 2};
static const struct node full = {{&warm, &busy, &full, &idle}, 3};
static const state start = &idle;

// Bottleneck: representation
static state advance(state from, unsigned char symbol) { return from->next[symbol & 3]; }
static int level(state at) { return at->level; }
#endif

int main(void) {
  unsigned char symbols[STEPS];
  TINE_SYMBOLIC(symbols);
  state at = start;
  for (int i = 0; i < STEPS; i++)
    at = advance(at, symbols[i]);
  tine_assert(level(at) < STATES);
  return 0;
}
