// How the bytecode describes atomic operations.
#pragma once

// An update is a load, and then a store that is its rest.
enum atomicity { ATOMIC_NONE, ATOMIC_READ, ATOMIC_WRITE, ATOMIC_UPDATE, ATOMIC_REST };

// The `extra` of an atomic load or store is its enum atomicity and, above that, its memory order,
// numbered as __ATOMIC_RELAXED and the rest are.
enum { ATOMICITY_BITS = 3, ATOMICITY_MASK = (1 << ATOMICITY_BITS) - 1 };
// In place of an order: the load starts a compare-and-exchange, whose outcome decides its order.
enum { ORDER_OF_OUTCOME = __ATOMIC_SEQ_CST + 1 };

// The last argument of __tine_exchanges.
enum exchange_strength { EXCHANGE_STRONG, EXCHANGE_WEAK, EXCHANGE_WEAK_IN_LOOP };
