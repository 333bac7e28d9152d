// How the bytecode keeps an LC-3 machine, and what it tells of an issue.
#pragma once
#include "frontends/lc3/task.h"

enum {
  VECTORS_END = 0x0200, // the tables of traps and interrupts
  SYSTEM_END = 0x0500,  // the operating system's code
  DEVICE_PAGE = 0xFE00,
  DEVICE_KBSR = 0xFE00,
  DEVICE_KBDR = 0xFE02,
  DEVICE_DSR = 0xFE04,
  DEVICE_DDR = 0xFE06,
  DEVICE_MCR = 0xFFFE,
  LC3_REGISTERS = 8,
};

// A word of memory has a byte beside it. The high half is its class. The low half is its taint, as
// a register has too: 0, or 1 plus the register whose starting value it is a copy of.
enum word_class {
  CLASS_PLAIN = 0x00,
  CLASS_READ_ONLY = 0x10,
  CLASS_BLANK = 0x20, // from here on, a read needs a closer look
  CLASS_WILD = 0x30,
  CLASS_VECTOR = 0x40, // wild too, but it leads to the system's code
  CLASS_CODE = 0x50,
  CLASS_DEVICE = 0x60,
  CLASS_MASK = 0xF0,
  TAINT_MASK = 0x0F,
  TAINT_TRAP = LC3_REGISTERS + 1, // of the condition codes alone
  TAINT_START = LC3_REGISTERS + 2,
};

static inline bool lc3_tag_has_value(uint8_t tag) { return !(tag & ~CLASS_READ_ONLY); }

// In guest memory, for each machine. The registers are there only once it has halted.
struct lc3_record {
  uint32_t steps, output_length, keys_read, key_limit;
  uint16_t pc, subject, detail; // of the latest issue; the last two depend on its kind
  uint16_t values[LC3_REGISTERS];
  uint16_t writers[LC3_REGISTERS]; // the instruction that last set each, or 0
  uint8_t taints[LC3_REGISTERS];
};

// The ranges of an occurrence. An issue of execution has the first two, and a check the first five.
enum lc3_range {
  RANGE_RECORD,
  RANGE_OUTPUT,
  RANGE_PRINTERS, // the instruction that printed each character
  RANGE_GOLD_RECORD,
  RANGE_GOLD_OUTPUT,
  RANGE_WORDS, // these are of the memory that is checked
  RANGE_TAGS,
  RANGE_WRITERS,
  RANGE_GOLD_WORDS,
  RANGE_GOLD_TAGS,
};

// An occurrence's event. The variant is the number of a check, the subroutine that ran shared code,
// or the kind of issue that the gold program had.
enum { EVENT_KIND_SHIFT = 16, EVENT_VARIANT_SHIFT = 32 };
// The kinds of event that are no issue. The last two happen once both programs have halted.
enum { EVENT_GOLD_FAILS = LC3_KIND_COUNT, EVENT_BOTH_HALT, EVENT_GOLD_HAS_RESULT };

static inline uint64_t lc3_event(unsigned kind, uint16_t pc, uint16_t variant) {
  return (uint64_t)variant << EVENT_VARIANT_SHIFT | (uint64_t)kind << EVENT_KIND_SHIFT | pc;
}
static inline unsigned lc3_event_kind(uint64_t event) { return event >> EVENT_KIND_SHIFT & 0xFF; }
static inline uint16_t lc3_event_variant(uint64_t event) { return event >> EVENT_VARIANT_SHIFT; }

// NULL unless an instruction is at the address.
static inline const struct lc3_word *image_code(const struct lc3_image *image, uint32_t address) {
  const struct lc3_word *word = image->words[(uint16_t)address];
  return word && word->role >= LC3_CODE ? word : NULL;
}
