// The calls that the guest's threads make to the engine; see runtime/threads/steps.h.
#pragma once

#define THREAD_BUILTINS(X)              \
  X(START_THREAD, start_thread)         \
  X(STEP, step)                         \
  X(PICK, pick)                         \
  X(RESULT_IS_USED, result_is_used)     \
  X(FENCE, fence)                       \
  X(EXCHANGES, exchanges)               \
  X(WAKES_SPURIOUSLY, wakes_spuriously) \
  X(ISOLATE, isolate)                   \
  X(CLAIM_THREAD, claim_thread)         \
  X(MISUSE, misuse)

// The `extra` of an atomic load or store is its enum atomicity and, above that, its memory order,
// numbered as __ATOMIC_RELAXED and the rest are.
enum { ATOMICITY_BITS = 3, ATOMICITY_MASK = (1 << ATOMICITY_BITS) - 1 };
// In place of an order: the load starts a compare-and-exchange, whose outcome decides its order.
enum { ORDER_OF_OUTCOME = __ATOMIC_SEQ_CST + 1 };

// The last argument of __tine_exchanges.
enum exchange_strength { EXCHANGE_STRONG, EXCHANGE_WEAK, EXCHANGE_WEAK_IN_LOOP };
