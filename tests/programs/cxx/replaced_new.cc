#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>

static int live;

void *operator new(size_t size) {
  live++;
  return std::malloc(size);
}

void operator delete(void *block) noexcept {
  live--;
  std::free(block);
}

int main() {
  {
    std::runtime_error error("the library allocates this");
    auto numbers = std::make_unique<int[]>(3);
    auto number = std::unique_ptr<int>(new (std::nothrow) int);
    std::printf("%d\n", live);
  }
  return live;
}
