// A Cortex-M4 board that takes commands over a serial line, framed by lwIP's SLIP driver.
//
// The planted bug: the command that ends a session frees it with interrupts enabled. It takes that
// command, which must arrive escaped, and then one more interrupt at just the wrong time.
// -DREPAIRED masks them.
#include "lwip/mem.h"
#include "lwip/memp.h"
#include "lwip/sio.h"
#include "lwip/sys.h"
#include "netif/slipif.h"

#include <stdlib.h>

typedef enum { USART1_IRQn = 37 } IRQn_Type;

struct usart {
  volatile uint32_t status, data, baud_rate, control;
};

#define USART1 ((struct usart *)0x40011000u)
#define NVIC_ENABLE ((volatile uint32_t *)0xe000e100u)

enum { OVERRUN = 1 << 3, RECEIVED = 1 << 5, SENT = 1 << 7, ENABLED = 1 << 13 };
enum { COMMAND_REPORT = 0x01, COMMAND_END = 0xc0 };

struct session {
  uint8_t overruns;
};

static struct netif slip;
static struct session *volatile session;

sys_prot_t sys_arch_protect(void) {
  sys_prot_t mask;
  __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(mask)::"memory");
  return mask;
}

void sys_arch_unprotect(sys_prot_t mask) {
  __asm__ volatile("msr primask, %0" ::"r"(mask) : "memory");
}

sio_fd_t sio_open(u8_t number) {
  (void)number;
  USART1->control = ENABLED | RECEIVED;
  return USART1;
}

void sio_send(u8_t byte, sio_fd_t port) {
  struct usart *usart = port;
  while (!(usart->status & SENT)) {
  }
  usart->data = byte;
}

void USART1_IRQHandler(void) {
  uint32_t status = USART1->status;
  if (status & OVERRUN) {
    if (session)
      session->overruns++;
  } else if (status & RECEIVED) {
    slipif_received_byte(&slip, (u8_t)USART1->data);
  }
}

static void end_session(void) {
#ifdef REPAIRED
  sys_prot_t mask = sys_arch_protect();
#endif
  free(session);
  session = NULL;
#ifdef REPAIRED
  sys_arch_unprotect(mask);
#endif
}

static err_t obey(struct pbuf *packet, struct netif *from) {
  switch (pbuf_get_at(packet, 0)) {
  case COMMAND_REPORT:
    pbuf_put_at(packet, 0, session ? session->overruns : 0);
    from->output(from, packet, NULL);
    break;
  case COMMAND_END: end_session(); break;
  default: break;
  }
  pbuf_free(packet);
  return ERR_OK;
}

int main(void) {
  mem_init();
  memp_init();
  session = calloc(1, sizeof *session);
  slip.input = obey;
  if (!session || slipif_init(&slip) != ERR_OK)
    return 1;
  NVIC_ENABLE[USART1_IRQn / 32] = 1u << USART1_IRQn % 32;
  for (;;) {
    slipif_process_rxqueue(&slip);
    __asm__ volatile("wfi");
  }
}
