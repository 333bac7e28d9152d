// A summary that was made for a whole array does not serve a member that is too short.
// options: --enable summaries
#include <stddef.h>
#include <tine.h>

struct record {
  unsigned char name[2], rest[2];
};

static int count_capitals(const unsigned char *text) {
  int count = 0;
  for (int i = 0; i < 3; i++)
    if (text[i] < 'a') // finding: out-of-bounds
      count++;
  return count;
}

static struct record *owner(unsigned char *rest) {
  return *rest > 9 ? (struct record *)(rest - offsetof(struct record, rest)) : NULL;
}

int main(void) {
  unsigned char rows[12][3];
  struct record records[12];
  TINE_SYMBOLIC(rows);
  TINE_SYMBOLIC(records);
  int total = 0;
  for (int i = 0; i < 12; i++)
    total += count_capitals(rows[i]);
  for (int i = 0; i < 6; i++) {
    struct record *found = owner(records[i].rest);
    total += found ? *(unsigned char *)found : 0;
  }
  return total + count_capitals(records[0].name);
}
