// Inline assembly computes what it does natively, with each kind of operand.
// variants: -O0 | -O2
// paths: 5
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <tine.h>

static int counter = 40;
static uint32_t shared[2] = {3, 4};
__attribute__((used)) static long doubled(long number) { return 2 * number; }

static void arithmetic(uint64_t x) {
  uint64_t high, low, rest, position;
  __asm__("mulq %3" : "=a"(low), "=d"(high) : "%0"(x), "rm"(0xfedcba9876543210));
  __asm__("addq %5, %1\n\tadcq %3, %0"
          : "=r"(high), "=&r"(low)
          : "0"(high), "rme"(UINT64_C(1)), "%1"(low), "rme"(UINT64_MAX));
  __asm__("divq %4" : "=a"(low), "=d"(rest) : "0"(low), "1"(high % 7), "rm"(UINT64_C(7)));
  __asm__("bsrq %1, %0" : "=r"(position) : "rm"(x | 1));
  __asm__("xchgb %b0, %h0; rolq %1, %q0" : "+Q"(x) : "J"(13));
  int is_set, overflows;
  __asm__("btq %2, %1; setc %b0; movzbl %b0, %0" : "=q"(is_set) : "r"(x), "Ir"(21L) : "cc");
  __asm__("addq %1, %1" : "=@cco"(overflows), "+r"(x));
  printf("%lx %lx %lx %lx %lx %d %d\n", high, low, rest, position, x, is_set, overflows);
}

static void memory(uint64_t x) {
  struct {
    uint32_t words[2];
    char *text;
  } record = {{1, 2}, "text"}, copy;
  void *to = &copy, *from = &record;
  size_t count = sizeof copy;
  __asm__("addl %k1, 4+%0" : "+m"(shared) : "r"(x));
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
  char *other = "other";
  __asm__ volatile("xchg %0, %1" : "+r"(other), "+m"(copy.text));
  uint32_t seen = 1;
  _Bool has_changed;
  __asm__ volatile("lock; cmpxchgl %3, %1"
                   : "=@ccz"(has_changed), "+m"(copy.words[0]), "+a"(seen)
                   : "r"(9));
  __asm__ volatile("addl %0, counter(%%rip)" : : "ri"(2) : "memory");
  printf("%x %x %s %s %d %d\n", copy.words[0], shared[1], other, copy.text, has_changed,
         *(volatile int *)&counter);
}

static void control(uint64_t x) {
  const uint8_t bytes[] = {1, 2, 3, (uint8_t)x}, *at = bytes;
  unsigned sum, left = sizeof bytes;
  __asm__("xor %0, %0\n"
          "1: movzbl (%1), %%ecx; add %%ecx, %0; inc %1\n"
          "dec %2; jnz 1b"
          : "=&r"(sum), "+r"(at), "+r"(left)
          : "m"(bytes)
          : "rcx");
  __asm__(".intel_syntax noprefix\n lea eax, [rax + 4 * rax]\n.att_syntax" : "+a"(sum));
  __asm__("{shll $1, %0|shl %0, 1}; push %q0; pop %q0" : "+r"(sum));
  long result, argument = sum;
  __asm__ volatile("sub $128, %%rsp; call doubled; add $128, %%rsp"
                   : "=a"(result), "+D"(argument)
                   :
                   : "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "memory");
  __asm__ goto("inc %0; testb $1, %b1; jnz %l[odd]" : "+r"(result) : "r"(x) : "cc" : odd);
  printf("even %ld\n", result);
  return;
odd:
  printf("odd %ld\n", result);
}

static void floats(uint64_t x) {
  double root, square = (double)(x & 0xff);
  long double sum;
  __asm__("sqrtsd %1, %0" : "=x"(root) : "xm"(square));
  __asm__("fld1; faddp" : "=t"(sum) : "0"((long double)root));
  uint64_t bits[2] = {0};
  memcpy(bits, &sum, 10);
  long written;
  printf("%lx %lx\n", bits[0], bits[1]);
  fflush(stdout);
  __asm__ volatile("syscall"
                   : "=a"(written)
                   : "0"(1), "D"(1), "S"("raw\n"), "d"(4)
                   : "rcx", "r11", "memory");
  tine_assert(written == 4);
}

int main(void) {
  uint64_t x = 0x0123456789abcd00 + (uint64_t)tine_range(0x51, 0x60, "x");
  switch (tine_range(0, 4, "part")) {
  case 0: arithmetic(x); break;
  case 1: memory(x); break;
  case 2: control(x); break;
  default: floats(x);
  }
}
