// Splits an amount into equal shares. There are only three possible numbers of people, but the
// solver gets a general divider. The repair takes the cases one by one.
#include <stdint.h>
#include <tine.h>

struct shares {
  uint64_t each, left;
};

// Bottleneck: missed concretization
static struct shares share_out(uint64_t amount, uint64_t people) {
#ifdef REPAIRED
  people = tine_split(people);
#endif
  return (struct shares){amount / people, amount % people};
}

static void audit(uint64_t amount, uint64_t people, struct shares shares) {
  tine_assert(shares.left == (amount & (people - 1)));
}

int main(void) {
  uint64_t amount, people;
  TINE_SYMBOLIC(amount);
  TINE_SYMBOLIC(people);
  tine_assume((people == 2) | (people == 4) | (people == 8));
  audit(amount, people, share_out(amount, people));
  return 0;
}
