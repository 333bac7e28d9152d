// llvm.powi, by repeated squaring, in the order that libgcc multiplies.

#define DEFINE_FOR(type, name)                                               \
  type __tine_llvm_powi_##name##_i32(type base, int exponent) {              \
    unsigned bits = exponent < 0 ? -(unsigned)exponent : (unsigned)exponent; \
    type result = bits & 1 ? base : 1;                                       \
    while (bits >>= 1) {                                                     \
      base *= base;                                                          \
      result = bits & 1 ? result * base : result;                            \
    }                                                                        \
    return exponent < 0 ? 1 / result : result;                               \
  }

DEFINE_FOR(float, f32)
DEFINE_FOR(double, f64)
DEFINE_FOR(long double, f80)
