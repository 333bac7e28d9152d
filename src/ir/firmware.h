// What a program says of the machine under it: its devices, and its interrupt handlers. All is
// zero for an ordinary program.
#pragma once
#include "base/vector.h"

#include <stdbool.h>

enum { MOST_INTERRUPTS = 32 };

// Interrupts are numbered as in CMSIS, where the processor's own are negative.
enum { IRQ_SYSTICK = -1, IRQ_LEAST = -15, IRQ_MOST = 495, IRQ_UNKNOWN = INT16_MIN };

// The first argument of the builtin `system_register`. Its others are the bits to clear and the
// bits to set, and it returns what the register held.
enum system_register {
  REGISTER_PRIMASK, // also the opposite of x86's interrupt flag
  REGISTER_FAULTMASK,
  REGISTER_BASEPRI,
  REGISTER_CONTROL,
  REGISTER_IPSR,
  REGISTER_CPSR,
  REGISTER_DAIF,
  REGISTER_MSTATUS,
  REGISTER_SSTATUS,
  REGISTER_MIE,
  REGISTER_MONITOR, // 1 from an exclusive load to the next exclusive store or interrupt
  REGISTER_COUNT
};

enum { CPSR_I = 0x80, CPSR_F = 0x40, DAIF_I = 0x80, DAIF_SHIFT = 6 };
enum { MSTATUS_MIE = 8, SSTATUS_SIE = 2 };

struct device {
  uint64_t address, size;
};

struct interrupt_handler {
  uint32_t function;
  int16_t number;
};

struct firmware {
  bool is_foreign;    // it is for another processor, so no native build can replay it
  bool is_bare_metal; // so a volatile access at a constant address is to a device
  bool is_cortex_m;
  uint32_t main;            // the function from whose start on handlers may run
  uint32_t interrupt_entry; // the runtime's function that calls them
  // All before these is plain data.
  VECTOR(struct device) devices;
  VECTOR(struct interrupt_handler) handlers;
};

static inline bool firmware_has_devices(const struct firmware *firmware) {
  return firmware->is_bare_metal || firmware->devices.count;
}

// Whether only the engine can run its tests.
static inline bool firmware_needs_engine(const struct firmware *firmware) {
  return firmware->is_foreign || firmware->devices.count || firmware->handlers.count;
}
