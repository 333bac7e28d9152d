// The macros from which interpret.c writes its handlers. They use its local variables.
#pragma once

#define OPERAND(which) \
  ((const struct value *)((operand_is_constant(which) ? constants : registers) + (which)))
#define REGISTER(which) ((const struct value *)(registers + (which)))
#define CONSTANT(which) ((const struct value *)(constants + (which)))
#define RESULT ((struct value *)(registers + at->result))
#define DISPATCH()               \
  do {                           \
    budget--;                    \
    goto *handlers[at->handler]; \
  } while (0)
#define SET(new_bits, new_tag)                                      \
  do {                                                              \
    *RESULT = (struct value){.bits = (new_bits), .tag = (new_tag)}; \
    at++;                                                           \
    DISPATCH();                                                     \
  } while (0)
// Every loop has a jump or a call in it, so only they watch the budget.
#define GO_TO(target)          \
  do {                         \
    at = code + (target);      \
    if (UNLIKELY(budget <= 0)) \
      goto halt;               \
    DISPATCH();                \
  } while (0)
#define SLOW_IF(condition) \
  if (UNLIKELY(condition)) \
  goto slow
#define FETCH()       \
  a = OPERAND(at->a); \
  b = OPERAND(at->b); \
  SLOW_IF((a->tag | b->tag) & TAG_TERM)
// For operations whose result may depend on where objects lie.
#define FETCH_NUMBERS() \
  FETCH();              \
  SLOW_IF_ADDRESS(a->tag | b->tag)
#define SLOW_IF_ADDRESS(tags) SLOW_IF((tags) && exec->features.listeners->on.address_used)
#define MASKED(bits) ((uint64_t)(bits) << at->shift >> at->shift)
// A value moved to the top of a word, where the host's signed operations see its sign.
#define HIGH(value) ((int64_t)((value)->bits << at->shift))
#define SIGNED(value) (HIGH(value) >> at->shift)
#define MIXTURE origin_of_mixture(a->tag, b->tag)

#define CHECK_WINDOW(type, limit)                                         \
  if (UNLIKELY(window->origin != a->tag))                                 \
    SLOW_IF(!window_admits(exec, window, a->tag, address, sizeof(type))); \
  SLOW_IF(offset + sizeof(type) > window->limit);                         \
  if (UNLIKELY(address & at->alignment))                                  \
  SLOW_IF(at->flags &FLAG_CHECKED)

#define LOAD(type, A)                                                              \
  do {                                                                             \
    a = A(at->a);                                                                  \
    uint64_t address = a->bits + (uint64_t)(int32_t)at->c;                         \
    const struct window *window = pager_window(pager, address);                    \
    uint64_t offset = address - window->address;                                   \
    CHECK_WINDOW(type, read_limit);                                                \
    type bits, states;                                                             \
    memcpy(&bits, window->page->bytes + offset, sizeof bits);                      \
    memcpy(&states, window->page->bytes + offset + window->states, sizeof states); \
    if (LIKELY(!states))                                                           \
      SET(bits, 0);                                                                \
    if (states == (type)POINTER_STATES && sizeof(type) == pager->pointer_bytes)    \
      SET(bits, window->page->origins[offset / ORIGIN_GRAIN]);                     \
    *RESULT = page_read(exec->terms, window->page, (uint32_t)offset, sizeof(type), \
                        pager->pointer_bytes);                                     \
    at++;                                                                          \
    DISPATCH();                                                                    \
  } while (0)

#define STORE(type, A, B)                                                            \
  do {                                                                               \
    a = A(at->a);                                                                    \
    b = B(at->b);                                                                    \
    uint64_t address = a->bits + (uint64_t)(int32_t)at->c;                           \
    const struct window *window = pager_window(pager, address);                      \
    uint64_t offset = address - window->address;                                     \
    CHECK_WINDOW(type, write_limit);                                                 \
    type bits = (type)b->bits, states = 0;                                           \
    if (UNLIKELY(b->tag)) {                                                          \
      SLOW_IF(value_is_term(*b) || !window->page->origins);                          \
      states = (type)(BYTE_MIXED * EVERY_BYTE);                                      \
      if (b->tag != ORIGIN_MIXED && sizeof(type) == pager->pointer_bytes) {          \
        states = (type)POINTER_STATES;                                               \
        window->page->origins[offset / ORIGIN_GRAIN] = b->tag;                       \
      }                                                                              \
    }                                                                                \
    uint8_t *bytes = window->page->bytes + offset, *beside = bytes + window->states; \
    memcpy(bytes, &bits, sizeof bits);                                               \
    memcpy(beside, &states, sizeof states);                                          \
    at++;                                                                            \
    DISPATCH();                                                                      \
  } while (0)

// A special form starts with its operands as plain words of its width, or goes to `general`.
#define FETCH_PLAIN(general, size, A, B, tags)                     \
  a = A(at->a);                                                    \
  b = B(at->b);                                                    \
  if (UNLIKELY(tags))                                              \
    goto general;                                                  \
  __attribute__((unused)) uint##size##_t x = a->bits, y = b->bits; \
  __attribute__((unused)) int##size##_t sx = (int##size##_t)x, sy = (int##size##_t)y, exact

#define EACH_FORM(FORM, name, ...)                                              \
  FORM(name##_rr32, name, 32, REGISTER, REGISTER, a->tag | b->tag, __VA_ARGS__) \
  FORM(name##_rr64, name, 64, REGISTER, REGISTER, a->tag | b->tag, __VA_ARGS__) \
  FORM(name##_rc32, name, 32, REGISTER, CONSTANT, a->tag, __VA_ARGS__)          \
  FORM(name##_rc64, name, 64, REGISTER, CONSTANT, a->tag, __VA_ARGS__)          \
  FORM(name##_cr32, name, 32, CONSTANT, REGISTER, b->tag, __VA_ARGS__)          \
  FORM(name##_cr64, name, 64, CONSTANT, REGISTER, b->tag, __VA_ARGS__)

#define ARITHMETIC_FORM(label, general, size, A, B, tags, is_hard, result) \
  label: {                                                                 \
    FETCH_PLAIN(general, size, A, B, tags);                                \
    if (UNLIKELY(is_hard))                                                 \
      goto general;                                                        \
    SET((uint##size##_t)(result), 0);                                      \
  }

#define BRANCH_FORM(label, general, size, A, B, tags, orders, comparison)                 \
  label: {                                                                                \
    FETCH_PLAIN(general, size, A, B,                                                      \
                UNLIKELY(tags) && ((tags) & TAG_TERM || ((orders) && a->tag != b->tag))); \
    if (comparison)                                                                       \
      GO_TO(at->result);                                                                  \
    GO_TO(at->c);                                                                         \
  }

// These take a small step forwards from an address that is surely in the lower half.
#define INDEX_FORM(label, general, size, A, B, ...)                              \
  label: {                                                                       \
    FETCH_PLAIN(general, size, A, B,                                             \
                a->tag >= ORIGIN_IS_LIMITED || b->tag || (int64_t)a->bits <= 0); \
    if (UNLIKELY(y >> 31))                                                       \
      goto general;                                                              \
    SET(a->bits + (uint64_t)y * at->c, a->tag);                                  \
  }

#define ACCESS_FORMS(size)                                      \
  load##size : LOAD(uint##size##_t, OPERAND);                   \
  load##size##_r : LOAD(uint##size##_t, REGISTER);              \
  store##size : STORE(uint##size##_t, OPERAND, OPERAND);        \
  store##size##_rr : STORE(uint##size##_t, REGISTER, REGISTER); \
  store##size##_rc : STORE(uint##size##_t, REGISTER, CONSTANT);

// A feature that follows each step must also see those that change the stack.
#define SLOW_IF_FOLLOWED() SLOW_IF(exec->features.listeners->on.before_step)

#define ENTER()                                                                               \
  do {                                                                                        \
    SLOW_IF((int32_t)(exec->thread->frame->stack_bytes + callee->stack_bytes) > STACK_LIMIT); \
    struct frame *frame = frame_enter(exec->pool, exec->thread, at, callee);                  \
    const operand *arguments = exec->program->operands.at + at->b;                            \
    for (uint32_t i = 0; i < at->width; i++) {                                                \
      a = OPERAND(arguments[i]);                                                              \
      frame->registers[i] = (struct value){.bits = a->bits, .tag = a->tag};                   \
    }                                                                                         \
    registers = (char *)frame->registers;                                                     \
  } while (0)

#define POP()                                           \
  do {                                                  \
    if (exec->thread->frame->objects) {                 \
      SLOW_IF_FOLLOWED();                               \
      release_stack(exec, 0);                           \
    }                                                   \
    thread_pop(exec->pool, exec->thread);               \
    registers = (char *)exec->thread->frame->registers; \
  } while (0)
