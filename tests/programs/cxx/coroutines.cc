// options: -std=c++20
// variants: -O0 | -O2
#include <coroutine>
#include <cstdio>
#include <string>
#include <tine.h>

struct Generator {
  struct promise_type {
    int value;
    Generator get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int given) { return value = given, std::suspend_always{}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  using Handle = std::coroutine_handle<promise_type>;
  Handle handle;
  ~Generator() { handle.destroy(); }
};

static Generator count_to(int end) {
  std::string text = "long enough to lie on the heap";
  for (int i = 0; i < end; i++) {
    if (i == 3)
      throw 3;
    co_yield text[i];
  }
}

int main() try {
  Generator numbers = count_to(tine_range(0, 5, "end"));
  for (numbers.handle(); !numbers.handle.done(); numbers.handle())
    std::printf("%d\n", numbers.handle.promise().value);
} catch (int status) {
  return status;
}
