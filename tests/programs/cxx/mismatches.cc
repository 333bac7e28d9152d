// options: --cflag=-w
#include <cstdlib>
#include <tine.h>

struct Base {
  int a;
};
struct Derived : Base {
  int b[4];
};

int main() {
  int *one = new int, *many = new int[2], *block = static_cast<int *>(std::malloc(4));
  Base *base = new Derived;
  switch (tine_range(0, 7, "which")) {
  case 0: delete[] one; break;                                     // finding: invalid-free
  case 1: delete many; break;                                      // finding: invalid-free
  case 2: std::free(one); break;                                   // finding: invalid-free
  case 3: delete block; break;                                     // finding: invalid-free
  case 4: delete base; break;                                      // finding: invalid-free
  case 5: one = static_cast<int *>(std::realloc(many, 12)); break; // finding: invalid-free
  }
  delete one;
  delete[] many;
  std::free(block);
  delete static_cast<Derived *>(base);
}
