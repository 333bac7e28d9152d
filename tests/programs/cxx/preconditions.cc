#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tine.h>
#include <vector>

int main() {
  std::vector<int> numbers{1, 2, 3};
  numbers.reserve(10);
  unsigned index = tine_range(0, 5, "index");
  switch (tine_range(0, 9, "which")) {
  case 0: return numbers[index];                  // finding: out-of-bounds
  case 1: return std::vector<int>().back();       // finding: out-of-bounds
  case 2: return std::string("abc")[index];       // finding: out-of-bounds
  case 3: return std::array<int, 4>{}[index];     // finding: out-of-bounds
  case 4: return std::string_view("abcd")[index]; // finding: out-of-bounds
  case 5: return *std::unique_ptr<int>();         // finding: null-dereference
  case 6: return *std::optional<int>();           // finding: assertion
  case 7: {
    auto first = numbers.begin();
    numbers.resize(11);
    return *first; // finding: use-after-free
  }
  default: return *new int(index); // finding: memory-leak
  }
}
