// A critical section that may nest, as each processor has it.
#pragma once

static unsigned long is_locked;

static inline unsigned long lock(void) {
  unsigned long old, spare;
#if defined X86
  __asm__ volatile("cli" ::: "memory");
  old = is_locked;
  is_locked = 1;
#elif defined PRIMASK
  __asm__ volatile("MRS %0, primask\n\tcpsid i" : "=r"(old)::"memory");
#elif defined BASEPRI
  __asm__ volatile("mrs %0, basepri\n mov %1, %2\n msr basepri_max, %1\n isb\n dsb"
                   : "=r"(old), "=r"(spare)
                   : "i"(0x50)
                   : "memory");
#elif defined CPSR
  __asm__ volatile("mrs %0, cpsr; orr %1, %0, #0x80; msr cpsr_c, %1" : "=r"(old), "=r"(spare));
#elif defined DAIF
  __asm__ volatile("mrs %0, daif\n msr daifset, #2" : "=r"(old)::"memory");
#elif defined MSTATUS
  __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(old)::"memory");
#endif
  (void)spare;
  return old;
}

static inline void unlock(unsigned long old) {
#if defined X86
  if (!(is_locked = old))
    __asm__ volatile("sti" ::: "memory");
#elif defined PRIMASK
  __asm__ volatile("MSR primask, %0" ::"r"(old) : "memory");
#elif defined BASEPRI
  __builtin_arm_wsr("basepri", old);
#elif defined CPSR
  __asm__ volatile("msr cpsr_c, %0" ::"r"(old) : "memory");
#elif defined DAIF
  __asm__ volatile("msr daif, %0" ::"r"(old) : "memory");
#elif defined MSTATUS
  __asm__ volatile("csrs mstatus, %0" ::"r"(old & 8) : "memory");
#endif
}
