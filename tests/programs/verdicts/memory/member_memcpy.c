// A copy that is limited by the size of the struct, not of its first member, runs into the next
// member.
#include <string.h>
#include <tine.h>
struct account {
  char name[8];
  int admin;
};
int main(void) {
  static const char wire[16] = "abcdefghijklmno";
  struct account account = {"", 0};
  size_t length = tine_range(0, 17, "length");
  if (length > sizeof account)
    return 0;
  memcpy(account.name, wire, length); // finding: out-of-bounds
  return account.admin != 0;
}
