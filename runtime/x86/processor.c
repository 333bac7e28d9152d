// The processor that a program sees: a plain x86-64, with SSE2 and nothing later.
#include "kernel/engine_calls.h"
#include "unused.h"

// "GenuineIntel", in the order of ebx, edx and ecx.
enum { VENDOR_B = 0x756e6547, VENDOR_D = 0x49656e69, VENDOR_C = 0x6c65746e };
// Family 6, model 15, and then the flags FPU, TSC, CX8, CMOV, CLFSH, MMX, FXSR, SSE and SSE2.
enum { SIGNATURE = 0x6f0, CACHE_LINE_OF_64 = 8 << 8, FEATURES = 0x07888111 };
// SYSCALL, NX and long mode.
enum { EXTENDED_FEATURES = 0x20100800 };
#define EXTENDED_LEAVES 0x80000000U

// Fills in eax, ebx, ecx and edx.
void __tine_cpuid(unsigned leaf, UNUSED unsigned subleaf, unsigned out[4]) {
  __tine_note_fixed("processor_model");
  __tine_unpredictable("it asks which processor it runs on");
  out[0] = out[1] = out[2] = out[3] = 0;
  switch (leaf) {
  case 0:
    out[0] = 1;
    out[1] = VENDOR_B;
    out[2] = VENDOR_C;
    out[3] = VENDOR_D;
    break;
  case 1:
    out[0] = SIGNATURE;
    out[1] = CACHE_LINE_OF_64;
    out[3] = FEATURES;
    break;
  case EXTENDED_LEAVES: out[0] = EXTENDED_LEAVES + 1; break;
  case EXTENDED_LEAVES + 1: out[3] = EXTENDED_FEATURES; break;
  default: break;
  }
}

// What __builtin_cpu_supports and __builtin_cpu_is read: Intel, with CMOV, MMX, SSE and SSE2.
struct {
  unsigned vendor, type, subtype, features[1];
} __cpu_model = {.vendor = 1, .features = {0x1b}};
unsigned __cpu_features2[3];

void __cpu_indicator_init(void) {}

uint64_t __tine_rdtsc(void) {
  enum { CYCLES_BETWEEN_READINGS = 1000 };
  static uint64_t cycles;
  __tine_note_fixed("cycle_counter");
  __tine_unpredictable("it reads the cycle counter");
  return cycles += CYCLES_BETWEEN_READINGS;
}
