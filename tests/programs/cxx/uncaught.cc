// stderr: nothing catches an exception of type std::invalid_argument: stoi
// stderr: nothing catches an exception of type parser::Error
// stderr: parser::Reader::next at
#include <string>
#include <tine.h>
#include <vector>

namespace parser {
struct Error {};
struct Reader {
  std::vector<int> tokens{1, 2};
  int next(unsigned index) const {
    if (index == 7)
      throw Error();         // finding: uncaught-exception
    return tokens.at(index); // finding: uncaught-exception
  }
};
} // namespace parser

static void fails() { throw 1; } // finding: uncaught-exception
static void promises_not_to() noexcept { fails(); }

int main() {
  switch (tine_range(0, 3, "which")) {
  case 0: try { return parser::Reader().next(tine_range(0, 8, "index"));
    } catch (int) {
      return 0;
    }
  case 1: return std::stoi("x"); // finding: uncaught-exception
  default: promises_not_to();
  }
}
