// The inputs that no option or harness names, as the kernel, the engine and replay know them.
#pragma once
#include <stdint.h>

#define UNNAMED_PREFIX "tine."
#define UNNAMED_STDIN_SIZE UNNAMED_PREFIX "stdin_size" // 1 byte
#define UNNAMED_STDIN UNNAMED_PREFIX "stdin"
#define UNNAMED_PROCESSORS UNNAMED_PREFIX "more_processors" // than one; 2 bytes
// 1 byte, which is 1 if the random bytes are inputs too. Otherwise they are the usual ones.
#define UNNAMED_RANDOM_VARIES UNNAMED_PREFIX "random_varies"
// Each continues the bytes that calls give. With ".N" after it, it continues those of the Nth
// opening of a random device. After its inputs, each source goes on with the usual bytes.
#define UNNAMED_RANDOM UNNAMED_PREFIX "random"
// What the stand-in for another program does. Natively the real one runs.
#define UNNAMED_PROGRAM UNNAMED_PREFIX "program_"

// Replay gives runtime/replay/machine the processors and the random bytes in this variable, each as
// " NAME:HEX".
#define UNNAMED_VARIABLE "TINE_MACHINE_INPUTS"

enum { UNNAMED_STDIN_BYTES = 64, MOST_PROCESSORS = 1024 };
// How much of a random device replay can supply.
enum { REPLAYED_DEVICE_BYTES = 64 << 10 };

// Source 0 is that of the calls. A source's state starts as its number.
static inline uint8_t next_usual_random_byte(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint8_t)(*state >> 56);
}
