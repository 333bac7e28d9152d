// A driver in C++, with templates, virtual calls and a handler in a namespace.
// options: --interrupt board::on_receive --max-interrupts 3 -std=c++17
// variants: --cflag=-mcpu=cortex-m4 --cflag=-fno-exceptions --cflag=-fno-rtti
// variants: --cflag=--target=aarch64-none-elf
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <memory>

template <std::uintptr_t address> struct Register {
  static std::uint32_t read() { return *reinterpret_cast<volatile std::uint32_t *>(address); }
};

struct Sink {
  virtual void put(std::uint8_t byte) = 0;
  virtual ~Sink() = default;
};

struct Line : Sink {
  std::array<std::uint8_t, 2> bytes{};
  std::atomic<unsigned> length{0};
  void put(std::uint8_t byte) override {
    if (byte != '\n')
      bytes[length++] = byte; // finding: out-of-bounds
  }
};

namespace board {
std::atomic<Sink *> sink;
void on_receive() {
  if (Sink *to = sink)
    to->put(std::min<std::uint32_t>(Register<0x40004404>::read(), 127));
}
} // namespace board

int main() {
  static std::unique_ptr<Line> line(new Line);
  board::sink = line.get();
  while (line->length < 2) {
  }
  board::sink = nullptr;
}
