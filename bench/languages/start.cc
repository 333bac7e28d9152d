#include <iostream>
#include <sstream>
#include <tine.h>

int main() {
  std::ostringstream text;
  text << "the answer is " << (tine_int("x") > 0 ? 42 : 0);
  std::cout << text.str() << std::endl;
}
