// The engine turns an intrinsic that it does not know, llvm.a.b.c, into a call to the function
// __tine_llvm_a_b_c with the same types. Those for SSE and SSE2 work a lane at a time, and select
// rather than branch, so that symbolic lanes do not fork.
#pragma once
#include <stdint.h>

#define VECTOR_OF(lane_type, name) typedef lane_type name __attribute__((vector_size(16)))
VECTOR_OF(int8_t, i8x16);
VECTOR_OF(uint8_t, u8x16);
VECTOR_OF(int16_t, i16x8);
VECTOR_OF(uint16_t, u16x8);
VECTOR_OF(int32_t, i32x4);
VECTOR_OF(uint32_t, u32x4);
VECTOR_OF(int64_t, i64x2);
VECTOR_OF(uint64_t, u64x2);
VECTOR_OF(float, f32x4);
VECTOR_OF(double, f64x2);

#define SSE(name) __tine_llvm_x86_sse_##name
#define SSE2(name) __tine_llvm_x86_sse2_##name

#define LANES(vector) (int)(sizeof(vector) / sizeof((vector)[0]))
// Unrolled, so that every lane's index is a constant.
#define EACH_LANE(i, vector) \
  _Pragma("clang loop unroll(full)") for (int i = 0; i < LANES(vector); i++)
