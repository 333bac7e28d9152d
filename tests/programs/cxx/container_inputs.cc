// stderr: word = "hey"
// stderr: numbers = {0, 1000}
#include <string>
#include <tine.h>
#include <vector>

int main() {
  std::string word(3, ' ');
  std::vector<int> numbers(2), none;
  short plain[2];
  TINE_SYMBOLIC(word);
  TINE_SYMBOLIC(numbers);
  TINE_SYMBOLIC(none);
  TINE_SYMBOLIC(plain);
  tine_assert(word != "hey" || numbers != std::vector{0, 1000}); // finding: assertion
}
