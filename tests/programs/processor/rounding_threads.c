// A thread starts with its creator's rounding, and then has its own. So with MXCSR.
#include <assert.h>
#include <fenv.h>
#include <pmmintrin.h>
#include <pthread.h>

static volatile float one = 1, tiny = 1e-38F;

static void *work(void *unused) {
  assert(fegetround() == FE_UPWARD && one + tiny > 1);
  _MM_SET_ROUNDING_MODE(_MM_ROUND_DOWN);
  assert(one - tiny < 1 && _mm_cvtss_si32(_mm_set_ss(-tiny)) == -1);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  assert(tiny * one == 0 && _MM_GET_EXCEPTION_STATE() & _MM_EXCEPT_UNDERFLOW);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
  assert(tiny == 0);
  return unused;
}

int main(void) {
  pthread_t other;
  fesetround(FE_UPWARD);
  pthread_create(&other, NULL, work, NULL);
  assert(one - tiny == 1 && tiny * one != 0);
  pthread_join(other, NULL);
  assert(!fetestexcept(FE_UNDERFLOW));
}
