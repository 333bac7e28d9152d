// Functions for test_function.py, with inputs of every kind. None has a bug that is not marked.
#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum colour { RED = -2, GREEN = 5, BLUE };
enum access { READ = 1, WRITE = 2, RUN = 4 };
struct node {
  int value;
  struct node *next;
};
struct pair {
  short low;
  double high;
};
typedef struct {
  long parts[3];
  const char *label;
  unsigned mode : 3;
  int delta : 5;
  bool on;
  char name[4];
  union {
    int number;
    char *text;
  };
} record;
struct vector {
  int *items;
  size_t count, capacity;
};
struct packet {
  uint8_t length;
  uint16_t words[];
};

// It is static and unused, so the compiler would leave it out.
static record scalars(enum colour colour, enum access access, bool flag, signed char small,
                      unsigned long long large, float real, struct pair pair, record given) {
  assert(colour == RED || colour == GREEN || colour == BLUE);
  assert(access < 8 && strlen(given.name) < sizeof given.name);
  if (colour == RED && access == (READ | RUN) && flag && small == -7 && large == 1ULL << 63 &&
      real == 1.5F && pair.low == -3 && pair.high == -0.25 && given.parts[2] == 9 &&
      given.mode == 5 && given.delta == -4 && given.number == 77 && given.label[0] == '"')
    abort(); // finding: abort
  given.delta = -1;
  given.parts[1] = pair.low;
  return given;
}

int never_uses(struct node *list, struct node *other, const char *text, int (*callback)(void)) {
  struct node copy = {1, other};
  struct node *volatile same = list;
  (void)same, (void)text, (void)callback;
  return copy.value;
}

void aliased(int *first, int *second) {
  if (!first || !second)
    return;
  *first = 1;
  *second = 2;
  assert(*first == 1); // finding: assertion
}

void restricted(int *restrict first, int *restrict second) __attribute__((nonnull));
void restricted(int *restrict first, int *restrict second) {
  *first = 1;
  *second = 2;
  assert(*first == 1);
}

bool has_cycle(const struct node *list) {
  for (const struct node *fast = list; fast && fast->next;) {
    list = list->next;
    fast = fast->next->next;
    if (fast == list)
      abort(); // finding: abort
  }
  return false;
}

unsigned count_nodes(const struct node *list) {
  unsigned count = 0;
  for (; list; list = list->next)
    count++;
  return count;
}

bool has_node(const struct node *list, unsigned index) {
  while (list && index--)
    list = list->next;
  return list;
}

int first_value(const struct node *list) {
  return list->value; // finding: null-dereference
}

int last_byte(const unsigned char *data, size_t size) {
  return data[size]; // finding: out-of-bounds
}

int greet(const char *name) {
  char copy[24];
  if (strlen(name) > sizeof copy)
    return -1;
  strcpy(copy, name); // finding: out-of-bounds
  return copy[0];
}

char *join(char *out, const char *words[], int count) {
  *out = '\0';
  for (int i = 0; i < count && i < 2; i++)
    strncat(out, words[i], 2);
  return strdup(out);
}

void push(struct vector *vector, int item) {
  if (!vector)
    return;
  if (vector->count == vector->capacity) {
    vector->capacity = 2 * vector->capacity + 1;
    vector->items = realloc(vector->items, vector->capacity * sizeof *vector->items);
  }
  vector->items[vector->count++] = item;
}

unsigned last_word(const struct packet *packet) {
  return packet && packet->length ? packet->words[packet->length - 1] : 0;
}

void prepend(struct node **list, int value) {
  struct node *node = malloc(sizeof *node); // finding: memory-leak
  if (!list)
    return;
  *node = (struct node){value, *list};
  *list = node;
}

// Copies a pointer byte by byte before anything has used it.
int copies_bytes(const struct node *list) {
  struct node copy;
  if (!list)
    return 0;
  for (size_t i = 0; i < sizeof copy; i++)
    ((char *)&copy)[i] = ((const char *)list)[i];
  return copy.next ? copy.next->value : -1;
}

struct table {
  struct node *buckets[4];
};

int look_up(const struct table *table, unsigned key) {
  const struct node *found = table ? table->buckets[key % 4] : NULL;
  return found ? found->value : 0;
}

int calls_back(int (*check)(const struct node *), void *context, FILE *log) {
  struct node *node = context;
  if (node && check(node) == 42 && node->value == 7 && fputs("x", log) >= 0)
    abort(); // finding: abort
  return 0;
}

int follows_union(record *given) { return given && given->text ? *given->text : 0; }

struct node *find_user(int number);
static int read_sensor(int channel) { return channel & 0; }

int monitor(int number) {
  struct node *user = find_user(number);
  if (user && user->value == 3 && read_sensor(1) == 10 && read_sensor(2) == 20 && rand() == 5)
    abort(); // finding: abort
  return user != NULL;
}

struct reading {
  short level;
  const char *unit;
};

int take_reading(int *count, struct reading *reading, struct reading *settings, int *history);
void find_next(const int *key, struct node **found);

int gauge(void) {
  int count, key = 1, history[2] = {0};
  struct reading reading, settings = {7, NULL};
  struct node *found = NULL;
  if (take_reading(&count, &reading, &settings, history) != 0)
    return -1;
  take_reading(NULL, &reading, &settings, NULL);
  find_next(&key, &found);
  if (key != 1 || settings.level != 7 || history[0])
    return 1 / (key - key);
  if (count == 4 && reading.level == -2 && reading.unit[0] == 'V' && found && found->value == 6)
    abort(); // finding: abort
  return count;
}

int opens(void) {
  FILE *file = fopen("log", "w");
  if (file && fputs("x", file) >= 0)
    abort(); // finding: abort
  return 0;
}

int waitpid(int process, int *status, int options);

int waits(void) {
  int status;
  if (waitpid(1, &status, 0) == 1 && status == 3)
    abort(); // finding: abort
  return 0;
}

int declared_size(const int row[static 20], unsigned index) {
  return row[index % 20] ? row[index % 21] : 0; // finding: out-of-bounds
}

int sum_list(int count, __builtin_va_list list) { return count ? __builtin_va_arg(list, int) : 0; }

void quits(int code) {
  if (code == 3)
    exit(3);
}

void does_nothing(void) {}

inline int only_inline(int number) { return number < 0; }

int sum(int count, ...) { return count; }

int main(void) { return 100 / (read_sensor(0) != 9); }
