// variants: -O0 | -O2 | -std=c++20
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <tine.h>
#include <unordered_map>
#include <vector>

static const std::map<int, std::string> names = {{1, "one"}, {2, "two"}, {30, "thirty"}};

int main() {
  int key = tine_range(0, 40, "key");
  auto found = names.find(key);
  std::string name = found == names.end() ? "a number that has no name at all" : found->second;
  std::unordered_map<char, int> counts;
  for (char letter : name)
    counts[letter]++;
  std::vector<std::pair<char, int>> sorted(counts.begin(), counts.end());
  std::sort(sorted.begin(), sorted.end(), [](auto a, auto b) { return a.first > b.first; });
  auto text = std::make_shared<std::stringstream>();
  for (auto [letter, count] : sorted)
    *text << letter << std::setw(3) << std::hex << count << ' ';
  *text << std::setprecision(3) << 2.0 / 3;
  for (std::string word; *text >> word;)
    std::cout << word << std::endl;
}
