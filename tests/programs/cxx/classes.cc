// options: --cflag=-w
#include <tine.h>

namespace {
struct Shape {
  explicit Shape(bool early) { early ? measure() : 0; }
  virtual ~Shape() = default;
  int measure() { return area(); } // finding: invalid-call
  virtual int area() = 0;
};
struct Named {
  virtual ~Named() = default;
};
struct Square : Named, Shape {
  explicit Square(bool early = false) : Shape(early) {}
  int area() override { return 4; }
};
struct Tile : Square {};
struct Circle : Shape {
  Circle() : Shape(false) {}
  int area() override { return 3; }
};
} // namespace

int main() {
  Tile tile;
  Square square;
  Circle circle;
  Shape *shapes[] = {&tile, &square, nullptr};
  switch (tine_range(0, 4, "which")) {
  case 0: return Square(true).area();
  case 1: return static_cast<Square *>(shapes[tine_range(0, 3, "shape")]) != nullptr;
  case 2: return &static_cast<Tile &>(*shapes[1]) != nullptr; // finding: invalid-value
  default: return dynamic_cast<Square *>(static_cast<Shape *>(&circle)) != nullptr;
  }
}
