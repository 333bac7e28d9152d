// lwIP with no operating system, and a SLIP receiver that runs in the interrupt handler.
#pragma once

#define NO_SYS 1
#define SYS_LIGHTWEIGHT_PROT 1
#define SLIP_RX_FROM_ISR 1
#define SLIP_RX_QUEUE 0

#define LWIP_NETCONN 0
#define LWIP_SOCKET 0
#define LWIP_TCP 0
#define LWIP_UDP 0
#define LWIP_ARP 0
#define LWIP_STATS 0
#define IP_REASSEMBLY 0
#define IP_FRAG 0

#define MEM_ALIGNMENT 4
#define MEM_SIZE 256
#define PBUF_POOL_SIZE 4
#define PBUF_POOL_BUFSIZE 64
