// A handler runs only while the NVIC has it enabled, and BASEPRI masks only the less urgent. The
// numbers come from CMSIS's names, and from the table of vectors.
// options: --cflag=-mcpu=cortex-m4 --interrupt USART1_IRQHandler
// options: --interrupt urgent --interrupt SysTick_Handler --max-interrupts 1
#include <assert.h>
#include <stdint.h>

typedef enum { DMA_IRQn = 3, USART1_IRQn = 37 } IRQn_Type;
typedef struct {
  volatile uint32_t ISER[8], reserved[24], ICER[8], others[152];
  volatile uint8_t IP[240];
} NVIC_Type;
#define NVIC ((NVIC_Type *)0xe000e100u)
#define SYSTICK_CONTROL (*(volatile uint32_t *)0xe000e010u)

static void enable(IRQn_Type number) { NVIC->ISER[number >> 5] = 1u << (number & 31); }
static void disable(IRQn_Type number) { NVIC->ICER[number >> 5] = 1u << (number & 31); }

static int *volatile counter, *volatile ticks;
static volatile int phase;

void SysTick_Handler(void) { ++*ticks; }

void USART1_IRQHandler(void) {
  ++*counter;
  assert(phase != 1);
}

static void urgent(void) {
  assert(phase != 1); // finding: assertion
}

__attribute__((section(".isr_vector"), used)) static void (*const vectors[])(void) = {
    [16 + DMA_IRQn] = urgent};

int main(void) {
  static int count, tick_count;
  NVIC->IP[USART1_IRQn] = 0x80;
  NVIC->IP[DMA_IRQn] = 0x10;
  enable(DMA_IRQn);
  ticks = &tick_count;
  SYSTICK_CONTROL |= 7;
  counter = &count;
  enable(USART1_IRQn);
  __asm__ volatile("msr basepri, %0" ::"r"(0x40));
  phase = 1;
  phase = 2;
  __asm__ volatile("msr basepri, %0" ::"r"(0));
  disable(USART1_IRQn);
  counter = 0;
  for (;;)
    __builtin_arm_wfi();
}
