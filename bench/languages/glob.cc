#include <string>
#include <string_view>
#include <tine.h>

static bool match(std::string_view pattern, std::string_view text) {
  if (pattern.empty())
    return text.empty();
  if (pattern.front() == '*')
    return match(pattern.substr(1), text) || (!text.empty() && match(pattern, text.substr(1)));
  if (text.empty())
    return false;
  if (pattern.front() == '\\' && pattern.size() > 1)
    return pattern[1] == text.front() && match(pattern.substr(2), text.substr(1));
  return (pattern.front() == '?' || pattern.front() == text.front()) &&
         match(pattern.substr(1), text.substr(1));
}

int main() {
  std::string pattern(6, ' '), text(4, ' ');
  TINE_SYMBOLIC(pattern);
  TINE_SYMBOLIC(text);
  return match(pattern.c_str(), text.c_str());
}
