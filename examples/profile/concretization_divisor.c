// Splits an amount into equal shares. There are only three possible numbers of people, but the
// solver gets a general divider and multiplier. The repair takes the cases one by one.
#include <tine.h>

struct shares {
  unsigned each, paid, left;
};

// Bottleneck: missed concretization
static struct shares share_out(unsigned amount, unsigned people) {
#ifdef REPAIRED
  people = tine_split(people);
#endif
  unsigned each = amount / people;
  return (struct shares){each, each * people, amount % people};
}

static void audit(unsigned amount, struct shares shares) {
  tine_assert(shares.paid + shares.left == amount);
}

int main(void) {
  unsigned amount, people;
  TINE_SYMBOLIC(amount);
  TINE_SYMBOLIC(people);
  tine_assume((people == 2) | (people == 4) | (people == 8));
  audit(amount, share_out(amount, people));
  return 0;
}
