// pthread_exit and pthread_cancel run destructors, and pass through handlers that throw again.
#include <cassert>
#include <condition_variable>
#include <cxxabi.h>
#include <mutex>
#include <pthread.h>
#include <string>
#include <thread>
#include <tine.h>

static std::string order;
static std::mutex lock;
static std::condition_variable never;

struct Noted {
  std::string name;
  ~Noted() { order += name.substr(0, 1); }
};

static void note(void *letter) { order += static_cast<char *>(letter); }

static void end(bool exits) {
  Noted inner{"a name that is too long to be kept in place"};
  if (exits)
    pthread_exit(nullptr);
  std::unique_lock<std::mutex> guard(lock);
  never.wait(guard, [] { return false; });
}

static void work(int way) {
  Noted outer{"e"};
  try {
    try {
      pthread_cleanup_push(note, const_cast<char *>("b"));
      end(way != 1);
      pthread_cleanup_pop(0);
    } catch (const std::exception &) {
      order += "!";
    } catch (abi::__forced_unwind &) {
      order += "c";
      throw;
    }
  } catch (...) {
    order += "d";
    if (way != 2)
      throw;
  } // finding: abort
}

struct Last {
  ~Last() { assert(order == "abcdem"); }
} last;

int main() {
  int way = tine_range(0, 3, "way");
  Noted mine{"m"};
  std::thread thread(work, way);
  if (way == 1)
    pthread_cancel(thread.native_handle());
  thread.join();
  assert(order == "abcde" && lock.try_lock());
  pthread_exit(nullptr);
}
