#include <string>
#include <string_view>
#include <tine.h>

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return c >= 'a' && c <= 'z'; }

class Parser {
public:
  explicit Parser(std::string_view text) : rest(text) {}
  bool whole() { return expression() && peek() == 0; }

private:
  std::string_view rest;

  char peek() const { return rest.empty() ? 0 : rest.front(); }

  template <class Test> bool take_if(Test test) {
    bool fits = test(peek());
    if (fits)
      rest.remove_prefix(1);
    return fits;
  }

  bool take(char wanted) {
    return take_if([wanted](char c) { return c == wanted; });
  }

  bool atom() {
    while (take(' ')) {
    }
    if (take('-'))
      return atom();
    if (take('('))
      return expression() && take(')');
    if (take_if(is_digit)) {
      while (take_if(is_digit)) {
      }
      return true;
    }
    if (!take_if(is_letter))
      return false;
    while (take_if(is_letter) || take_if(is_digit)) {
    }
    return true;
  }

  bool expression() {
    do
      if (!atom())
        return false;
    while (take('+') || take('*') || take('/'));
    return true;
  }
};

int main() {
  std::string text(7, ' ');
  TINE_SYMBOLIC(text);
  return Parser(text).whole();
}
