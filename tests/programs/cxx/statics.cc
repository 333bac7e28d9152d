#include <cstdio>
#include <thread>

struct Noisy {
  const char *name;
  explicit Noisy(const char *given) : name(given) { std::printf("%s\n", name); }
  ~Noisy() { std::printf("~%s\n", name); }
};

static Noisy first("first"), second("second");
static thread_local Noisy own("own");

static const char *once() {
  static Noisy local("local");
  return local.name;
}

int main() {
  std::thread([] { std::puts(own.name); }).join();
  std::printf("%s %s %s\n", once(), once(), own.name);
}
