#include <filesystem>
#include <fstream>
#include <iostream>
#include <regex>
#include <tine.h>

int main() {
  namespace fs = std::filesystem;
  fs::create_directories("a/b");
  std::ofstream("a/b/c.txt") << "key=12\n";
  for (const auto &entry : fs::recursive_directory_iterator("a"))
    std::cout << entry.path() << ' ' << entry.is_regular_file() << '\n';
  std::string line;
  std::getline(std::ifstream("a/b/c.txt"), line);
  line += static_cast<char>(tine_range('8', '<', "last"));
  std::smatch match;
  if (std::regex_match(line, match, std::regex("(\\w+)=([0-9]+)")))
    std::cout << match[1] << ' ' << match.length(2) << '\n';
  return fs::remove_all("a") != 3;
}
