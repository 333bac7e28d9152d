// options: -std=c++14 --cflag=-w
#include <cstdio>
#include <exception>
#include <tine.h>

static int which;

static void translate() {
  if (which == 1)
    throw 'c';
  throw 2.5;
}

static void promises() throw(char, std::bad_exception) {
  if (which == 0)
    throw 'a';
  throw 1;
}

int main() {
  which = tine_range(0, 3, "which");
  std::set_unexpected(translate);
  try {
    promises();
  } catch (char letter) {
    std::printf("%c\n", letter);
  } catch (std::bad_exception &) {
    std::puts("bad");
  }
}
