// Exceptions, virtual calls and streams, across machine code and the runtime's libstdc++.
#include <algorithm>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>
struct Guard {
  const char *name;
  ~Guard() { std::cout << "left " << name << '\n'; }
};
struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
};
struct Square : Shape {
  double side;
  explicit Square(double s) : side(s) {}
  double area() const override { return side * side; }
};
__attribute__((noinline)) static int parse(const std::string &text) {
  Guard guard{"parse"};
  if (text == "x")
    throw std::invalid_argument("no x");
  if (text == "y")
    throw 7;
  return text.size() > 1 ? std::stoi(text) : std::vector<int>{1}.at(text.size());
}
int main(int argc, char **argv) {
  std::map<std::string, std::unique_ptr<Shape>> shapes;
  shapes["a"] = std::make_unique<Square>(1.5);
  for (const char *text : {"x", "y", "z", "12", "zz", ""})
    try {
      try {
        std::cout << parse(text) << '\n';
      } catch (int code) {
        std::cout << "code " << code << '\n';
        throw;
      }
    } catch (const std::logic_error &error) {
      std::cout << error.what() << '\n';
    } catch (...) {
      std::cout << "other\n";
    }
  std::ostringstream out;
  out << shapes["a"]->area() << ' ' << (dynamic_cast<Square *>(shapes["a"].get()) != nullptr);
  std::cout << out.str() << std::endl;
}
