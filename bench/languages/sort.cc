#include <algorithm>
#include <tine.h>
#include <vector>

int main() {
  std::vector<int> numbers(7);
  TINE_SYMBOLIC(numbers);
  for (auto next = numbers.begin() + 1; next != numbers.end(); ++next)
    for (auto at = next; at != numbers.begin() && at[-1] > *at; --at)
      std::iter_swap(at - 1, at);
  tine_assert(std::is_sorted(numbers.begin(), numbers.end()));
}
