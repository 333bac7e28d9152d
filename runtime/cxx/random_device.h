// Read before libstdc++'s random.cc, so that std::random_device draws from the kernel's model.
#include <bits/c++config.h>
#include <unistd.h>

#undef _GLIBCXX_X86_RDRAND
#undef _GLIBCXX_X86_RDSEED

extern "C" void __tine_unpredictable(const char *why);

static int draw_entropy(void *bytes, size_t count) {
  __tine_unpredictable("it reads the processor's random numbers");
  return getentropy(bytes, count);
}

#define getentropy(bytes, count) draw_entropy(bytes, count)
