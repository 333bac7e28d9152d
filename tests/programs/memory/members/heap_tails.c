// A block's last array may reach further, however many variables enclose that struct.
#include <stdlib.h>
#include <string.h>

struct message {
  int length;
  char text[4];
};

#define JOIN(a, b) a##b
#define NAMED(number) JOIN(envelope, number)
#define ONE()          \
  struct {             \
    struct message in; \
    int after;         \
  } NAMED(__COUNTER__);
#define EIGHT(some) some() some() some() some() some() some() some() some()
#define MANY() EIGHT(ONE) EIGHT(ONE) EIGHT(ONE) EIGHT(ONE) EIGHT(ONE) EIGHT(ONE)
#define ALL() MANY() MANY() MANY() MANY() MANY() MANY() MANY() MANY() MANY() MANY() MANY() MANY()
ALL()

static void fill(struct message *message, size_t length) { memset(message->text, 'a', length); }

int main(void) {
  struct message *message = malloc(sizeof *message + 12);
  fill(message, 16);
  free(message);
  return 0;
}
