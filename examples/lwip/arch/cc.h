// lwIP's port to Cortex-M.
#pragma once
#include <assert.h>
#include <stdint.h>

typedef uint32_t sys_prot_t;

#define LWIP_PLATFORM_ASSERT(message) assert(!(message))
