// options: -std=c++20
#include <atomic>
#include <cassert>
#include <condition_variable>
#include <future>
#include <iostream>
#include <memory>
#include <mutex>
#include <thread>
#include <tine.h>

static int shared_once() {
  static const std::string text(20, 'x');
  return text.size();
}

int main() {
  int count = 0;
  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<int> flag{0};
  switch (tine_range(0, 5, "which")) {
  case 0: {
    std::jthread other([&] {
      std::lock_guard lock(mutex);
      count++;
      changed.notify_one();
    });
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return count == 1; });
    break;
  }
  case 1: {
    auto result = std::async(std::launch::async, shared_once);
    assert(shared_once() + result.get() == 40);
    break;
  }
  case 2: {
    auto value = std::make_shared<int>(0);
    std::jthread other([&flag, value] {
      *value = 5;
      flag = 1;
      flag.notify_one();
    });
    flag.wait(0);
    assert(*value == 5);
    break;
  }
  case 3: {
    std::jthread other([] { std::cout << 1 << std::flush; });
    std::cout << 1 << std::flush;
    break;
  }
  default: {
    std::jthread other([&] { count++; }); // finding: data-race
    count++;
  }
  }
}
