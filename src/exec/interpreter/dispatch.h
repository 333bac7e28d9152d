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
#define UNUSED_LOCAL __attribute__((unused))
// `minds_layout` is for operations whose result may depend on where objects lie.
#define FETCH(minds_layout)                                               \
  a = OPERAND(at->a);                                                     \
  b = OPERAND(at->b);                                                     \
  if (a->tag | b->tag) {                                                  \
    SLOW_IF((a->tag | b->tag) & TAG_TERM);                                \
    SLOW_IF((minds_layout) && exec->features.listeners->on.address_used); \
    at->has_met_origin = true;                                            \
  }
// The names that meaning.h uses.
#define NAME_OPERANDS(size)                                                             \
  UNUSED_LOCAL uint64_t x = a->bits, y = b->bits, x_origin = a->tag, y_origin = b->tag; \
  UNUSED_LOCAL unsigned width = (size)
#define MASKED(bits) ((uint64_t)(bits) << at->shift >> at->shift)

#define OPEN_WINDOW(size, limit)                                                                   \
  uint64_t address = a->bits + (uint64_t)(int32_t)at->c;                                           \
  const struct window *window = pager_window(pager, address);                                      \
  if (UNLIKELY(address & at->alignment))                                                           \
    SLOW_IF(at->flags &FLAG_CHECKED);                                                              \
  if (UNLIKELY(window->origin != a->tag))                                                          \
    at->has_met_limit |= a->tag >= ORIGIN_IS_LIMITED;                                              \
  if (UNLIKELY(!window_admits(exec, window, window->limit, value_pointer(address, a->tag), size))) \
  goto miss

#define LOAD(size, A)                                                \
  do {                                                               \
    a = A(at->a);                                                    \
    OPEN_WINDOW(size, read_limit);                                   \
    struct value loaded = window_read(pager, window, address, size); \
    if (loaded.tag)                                                  \
      at->has_met_origin = true;                                     \
    SET(loaded.bits, loaded.tag);                                    \
  } while (0)

#define STORE(size, A, B)                           \
  do {                                              \
    a = A(at->a);                                   \
    b = B(at->b);                                   \
    OPEN_WINDOW(size, write_limit);                 \
    if (b->tag) {                                   \
      if (UNLIKELY(value_is_term(*b)))              \
        goto miss;                                  \
      at->has_met_origin = true;                    \
    }                                               \
    window_write(pager, window, address, size, *b); \
    at++;                                           \
    DISPATCH();                                     \
  } while (0)

#define GENERAL_ARITHMETIC(unused, name, is_hard, result, origin, minds_layout) \
  name: {                                                                       \
    FETCH(minds_layout);                                                        \
    NAME_OPERANDS(at->width);                                                   \
    SLOW_IF(is_hard);                                                           \
    SET(result, origin);                                                        \
  }
#define GENERAL_COMPARISON(unused, name, holds, minds_layout) \
  GENERAL_ARITHMETIC(, name, NEVER, holds, NO_ORIGIN, minds_layout)
// Each side has its own indirect jump, so that the host predicts the guest's branches.
#define BRANCH(holds)  \
  if (holds)           \
    GO_TO(at->result); \
  GO_TO(at->c)
#define GENERAL_BRANCH(unused, name, holds, minds_layout) \
  branch_##name : {                                       \
    FETCH(minds_layout);                                  \
    NAME_OPERANDS(at->width);                             \
    BRANCH(holds);                                        \
  }

// A special form starts with its operands as plain words of its width, or goes to `general`.
#define FETCH_PLAIN(general, size, A, B, tags) \
  a = A(at->a);                                \
  b = B(at->b);                                \
  if (UNLIKELY(tags))                          \
    goto general;                              \
  NAME_OPERANDS(size)

#define EACH_FORM(FORM, name, ...)                                              \
  FORM(name##_rr32, name, 32, REGISTER, REGISTER, a->tag | b->tag, __VA_ARGS__) \
  FORM(name##_rr64, name, 64, REGISTER, REGISTER, a->tag | b->tag, __VA_ARGS__) \
  FORM(name##_rc32, name, 32, REGISTER, CONSTANT, a->tag, __VA_ARGS__)          \
  FORM(name##_rc64, name, 64, REGISTER, CONSTANT, a->tag, __VA_ARGS__)          \
  FORM(name##_cr32, name, 32, CONSTANT, REGISTER, b->tag, __VA_ARGS__)          \
  FORM(name##_cr64, name, 64, CONSTANT, REGISTER, b->tag, __VA_ARGS__)
#define EACH_BRANCH_FORM(FORM, name, ...) EACH_FORM(FORM, branch_##name, __VA_ARGS__)

#define ARITHMETIC_FORM(label, general, size, A, B, tags, is_hard, result, ...) \
  label: {                                                                      \
    FETCH_PLAIN(general, size, A, B, tags);                                     \
    SLOW_IF(is_hard);                                                           \
    SET(result, 0);                                                             \
  }

#define BRANCH_FORM(label, general, size, A, B, tags, holds, minds_layout)                      \
  label: {                                                                                      \
    FETCH_PLAIN(general, size, A, B,                                                            \
                UNLIKELY(tags) && ((tags) & TAG_TERM || ((minds_layout) && a->tag != b->tag))); \
    BRANCH(holds);                                                                              \
  }

// These take a small step forwards from an address that is surely in the lower half.
#define INDEX_FORM(label, general, size, A, B, ...)                              \
  label: {                                                                       \
    FETCH_PLAIN(general, size, A, B,                                             \
                a->tag >= ORIGIN_IS_LIMITED || b->tag || (int64_t)a->bits <= 0); \
    if (UNLIKELY(y >> 31))                                                       \
      goto general;                                                              \
    SET(x + y * at->c, x_origin);                                                \
  }

#define ACCESS_FORMS(size)                                  \
  load##size : LOAD((size) / 8, OPERAND);                   \
  load##size##_r : LOAD((size) / 8, REGISTER);              \
  store##size : STORE((size) / 8, OPERAND, OPERAND);        \
  store##size##_rr : STORE((size) / 8, REGISTER, REGISTER); \
  store##size##_rc : STORE((size) / 8, REGISTER, CONSTANT);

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
