// The floating-point intrinsics of SSE (single precision) and SSE2 (double precision).
#include "x86/vectors.h"

// A "packed" form works on every lane, and a "scalar" form on the first, keeping the others.
#define BOTH_FORMS(packed, scalar, parameters, expression) \
  packed parameters {                                      \
    EACH_LANE(i, a) { a[i] = (expression); }               \
    return a;                                              \
  }                                                        \
  scalar parameters {                                      \
    enum { i = 0 };                                        \
    a[i] = (expression);                                   \
    return a;                                              \
  }

// The second operand wins when they are equal or either is a NaN.
BOTH_FORMS(f32x4 SSE(min_ps), f32x4 SSE(min_ss), (f32x4 a, f32x4 b), a[i] < b[i] ? a[i] : b[i])
BOTH_FORMS(f32x4 SSE(max_ps), f32x4 SSE(max_ss), (f32x4 a, f32x4 b), a[i] > b[i] ? a[i] : b[i])
BOTH_FORMS(f64x2 SSE2(min_pd), f64x2 SSE2(min_sd), (f64x2 a, f64x2 b), a[i] < b[i] ? a[i] : b[i])
BOTH_FORMS(f64x2 SSE2(max_pd), f64x2 SSE2(max_sd), (f64x2 a, f64x2 b), a[i] > b[i] ? a[i] : b[i])

// Processors approximate these, each in its own way. The exact value is within their bound.
BOTH_FORMS(f32x4 SSE(rcp_ps), f32x4 SSE(rcp_ss), (f32x4 a), 1 / a[i])
BOTH_FORMS(f32x4 SSE(rsqrt_ps), f32x4 SSE(rsqrt_ss), (f32x4 a),
           1 / __builtin_elementwise_sqrt(a[i]))

// The low two bits choose equal, less, less or equal, or unordered, and the third negates that.
#define HOLDS(predicate, x, y)                                                                  \
  (((((x) == (y)) | ((x) < (y)) << 1 | ((x) <= (y)) << 2 | __builtin_isunordered(x, y) << 3) >> \
        ((predicate) & 3) ^                                                                     \
    (predicate) >> 2) &                                                                         \
   1)
BOTH_FORMS(f32x4 SSE(cmp_ps), f32x4 SSE(cmp_ss), (f32x4 a, f32x4 b, uint8_t predicate),
           __builtin_bit_cast(float, -HOLDS(predicate, a[i], b[i])))
BOTH_FORMS(f64x2 SSE2(cmp_pd), f64x2 SSE2(cmp_sd), (f64x2 a, f64x2 b, uint8_t predicate),
           __builtin_bit_cast(double, -(int64_t)HOLDS(predicate, a[i], b[i])))

// The two families differ only in the exceptions that they raise.
#define COMPARE_FIRST(name, operator)                                        \
  int SSE(comi##name##_ss)(f32x4 a, f32x4 b) { return a[0] operator b[0]; }  \
  int SSE(ucomi##name##_ss)(f32x4 a, f32x4 b) { return a[0] operator b[0]; } \
  int SSE2(comi##name##_sd)(f64x2 a, f64x2 b) { return a[0] operator b[0]; } \
  int SSE2(ucomi##name##_sd)(f64x2 a, f64x2 b) { return a[0] operator b[0]; }
COMPARE_FIRST(eq, ==)
COMPARE_FIRST(neq, !=)
COMPARE_FIRST(lt, <)
COMPARE_FIRST(le, <=)
COMPARE_FIRST(gt, >)
COMPARE_FIRST(ge, >=)

#define SIGN_MASK(name, type, bits_type)                      \
  int name(type a) {                                          \
    int mask = 0;                                             \
    EACH_LANE(i, a) { mask |= (((bits_type)a)[i] < 0) << i; } \
    return mask;                                              \
  }
SIGN_MASK(SSE(movmsk_ps), f32x4, i32x4)
SIGN_MASK(SSE2(movmsk_pd), f64x2, i64x2)

// From 2^52 up every double is whole, so adding that rounds a smaller one to nearest, ties to even.
static inline double nearest(double x) {
  double shift = __builtin_copysign(0x1p52, x);
  return __builtin_fabs(x) < 0x1p52 ? (x + shift) - shift : x;
}

static inline double unrounded(double x) { return x; }

// A NaN, or a value that does not fit, gives the least integer.
static inline int32_t to_int32(double x) {
  return (int32_t)(__builtin_fabs(x) < 0x1p31 ? x : -0x1p31);
}

static inline int64_t to_int64(double x) {
  return (int64_t)(__builtin_fabs(x) < 0x1p63 ? x : -0x1p63);
}

#define TO_INT32_LANES(name, type, round)                  \
  i32x4 name(type a) {                                     \
    i32x4 result = {0};                                    \
    EACH_LANE(i, a) { result[i] = to_int32(round(a[i])); } \
    return result;                                         \
  }
#define TO_INTEGERS(prefix, round)                                         \
  int32_t SSE(prefix##ss2si)(f32x4 a) { return to_int32(round(a[0])); }    \
  int64_t SSE(prefix##ss2si64)(f32x4 a) { return to_int64(round(a[0])); }  \
  int32_t SSE2(prefix##sd2si)(f64x2 a) { return to_int32(round(a[0])); }   \
  int64_t SSE2(prefix##sd2si64)(f64x2 a) { return to_int64(round(a[0])); } \
  TO_INT32_LANES(SSE2(prefix##ps2dq), f32x4, round)                        \
  TO_INT32_LANES(SSE2(prefix##pd2dq), f64x2, round)
TO_INTEGERS(cvt, nearest)
TO_INTEGERS(cvtt, unrounded)

f32x4 SSE2(cvtpd2ps)(f64x2 a) { return (f32x4){(float)a[0], (float)a[1], 0, 0}; }

f32x4 SSE2(cvtsd2ss)(f32x4 a, f64x2 b) {
  a[0] = (float)b[0];
  return a;
}
