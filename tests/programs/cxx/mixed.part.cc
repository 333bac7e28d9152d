#include <stdexcept>

extern "C" void check_is_small(int number) {
  if (number > 4)
    throw std::length_error("large");
}

extern "C" int guarded(int (*function)(int), int argument) try {
  return function(argument);
} catch (const std::exception &) {
  return -1;
}
