// variants: -O0 | -O2
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <tine.h>
#include <typeinfo>

struct Noisy {
  const char *name;
  ~Noisy() { std::printf("~%s %d\n", name, std::uncaught_exceptions()); }
};
struct Left {
  virtual ~Left() = default;
  int left = 1;
};
struct Right {
  int right = 2;
};
struct Both : Left, virtual Right {};
struct Large {
  long words[8];
};

static void raise(int which, Large) {
  Noisy inner{"inner"};
  static Both both;
  switch (which) {
  case 0: throw 7;
  case 1: throw Both();
  case 2: throw &both;
  case 3: throw std::out_of_range("range");
  case 4: throw "text";
  case 5: throw nullptr;
  case 6: (void)dynamic_cast<Both &>(*std::launder(&(Left &)(const Left &)Left())); break;
  case 7: try { throw 1.5;
    } catch (...) {
      std::throw_with_nested(std::runtime_error("outer"));
    }
  }
}

static void passes_some_on(int which) {
  Noisy middle{"middle"};
  try {
    raise(which, {});
  } catch (const std::logic_error &error) {
    std::puts(error.what());
    throw;
  } catch (int &number) {
    number++;
    throw;
  }
}

int main() {
  std::exception_ptr kept;
  try {
    Noisy outer{"outer"};
    passes_some_on(tine_range(0, 9, "which"));
  } catch (int number) {
    std::printf("int %d\n", number);
  } catch (const Right &right) {
    std::printf("right %d\n", right.right);
  } catch (const Right *right) {
    std::printf("pointer %d\n", right ? right->right : 0);
  } catch (const std::nested_exception &nested) {
    kept = nested.nested_ptr();
  } catch (const std::exception &error) {
    std::puts(typeid(error).name());
  } catch (...) {
    kept = std::current_exception();
  }
  try {
    if (kept)
      std::rethrow_exception(kept);
  } catch (const char *text) {
    std::puts(text);
  } catch (double number) {
    std::printf("%g\n", number);
  }
}
