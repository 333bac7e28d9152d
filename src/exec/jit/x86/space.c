#include "exec/jit/x86/space.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { MOST_BYTES = 96 << 20, ADDRESS_SPACE_SHARE = 32, HOST_PAGE = 4096, CODE_ALIGNMENT = 32 };

static const int callee_saved[] = {RBX, RBP, R12, R13, R14, R15};

static void push_or_pop(struct assembler *assembler, unsigned opcode, int reg) {
  if (reg >= R8)
    x86_number(assembler, 0x41, 1);
  x86_number(assembler, opcode | (reg & 7), 1);
}

static void put_return(struct assembler *assembler) { x86_number(assembler, 0xC3, 1); }

// `out` is for code that is left, with 0 in RAX.
static void put_enter(struct assembler *assembler, x86_label out) {
  for (size_t i = 0; i < COUNT_OF(callee_saved); i++)
    push_or_pop(assembler, 0x50, callee_saved[i]);
  push_or_pop(assembler, 0x50, RAX); // for the stack's alignment
  x86_op(assembler, X86_LEA, 64, EXECUTOR, at_offset(RDI, -executor_word(0).number));
  x86_op(assembler, X86_LEA, 64, RAX, at_offset(RSP, -8));
  x86_move(assembler, EXECUTOR_WORD(machine.bottom), in_register(RAX), RAX);
  x86_move(assembler, in_register(BUDGET), EXECUTOR_WORD(budget), RAX);
  x86_op(assembler, X86_INDIRECT, 32, X86_CALL, in_register(RSI));
  x86_move(assembler, in_register(RAX), immediate(true), RAX);
  x86_bind(assembler, out);
  x86_move(assembler, EXECUTOR_WORD(budget), in_register(BUDGET), RAX);
  x86_move(assembler, in_register(RSP), EXECUTOR_WORD(machine.bottom), RAX);
  x86_alu(assembler, X86_ADD, 64, in_register(RSP), immediate(16));
  for (size_t i = COUNT_OF(callee_saved); i--;)
    push_or_pop(assembler, 0x58, callee_saved[i]);
  put_return(assembler);
}

static struct place saved_place(int reg) {
  return executor_word(offsetof(struct exec, machine.saved) + (size_t)reg * sizeof(uint64_t));
}

static void put_serve(struct assembler *assembler, x86_label out, uint32_t saved) {
  for (uint32_t rest = saved; rest; rest &= rest - 1)
    x86_move(assembler, saved_place(__builtin_ctz(rest)), in_register(__builtin_ctz(rest)), RAX);
  x86_op(assembler, X86_LEA, 64, RDI, executor_word(0));
  x86_move(assembler, in_register(RSI), in_register(RSP), RAX);
  push_or_pop(assembler, 0x50, RAX);
  x86_op(assembler, X86_INDIRECT, 32, X86_CALL, EXECUTOR_WORD(machine.serve));
  push_or_pop(assembler, 0x58, RCX);
  x86_op(assembler, X86_TEST, 8, RAX, in_register(RAX));
  x86_jump(assembler, CC_E, out);
  for (size_t i = 0; i < COUNT_OF(callee_saved); i++)
    saved &= ~(1U << callee_saved[i]);
  for (uint32_t rest = saved; rest; rest &= rest - 1)
    x86_move(assembler, in_register(__builtin_ctz(rest)), saved_place(__builtin_ctz(rest)), RAX);
  put_return(assembler);
}

struct code_space *code_space_new(void) {
  struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  size_t size = min_u64(MOST_BYTES, limit.rlim_cur / ADDRESS_SPACE_SHARE) & -(size_t)HOST_PAGE;
  char *start =
      __builtin_cpu_supports("popcnt")
          ? mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
          : MAP_FAILED;
  if (start == MAP_FAILED)
    return NULL;
  struct code_space *space = xcalloc(1, sizeof *space);
  space->size = size;
  struct assembler assembler = {.address = (uintptr_t)(space->start = start)};
  x86_label out = x86_new_label(&assembler);
  space->enter = (__typeof__(space->enter))assembler.address;
  put_enter(&assembler, out);
  space->serve = assembler.address + assembler.bytes.count;
  put_serve(&assembler, out, USABLE_REGISTERS & ((1 << XMM0) - 1));
  space->serve_with_floats = assembler.address + assembler.bytes.count;
  put_serve(&assembler, out, USABLE_REGISTERS);
  x86_finish(&assembler);
  bool is_allowed = code_space_add(space, &assembler);
  space->kept = space->used;
  assembler_free(&assembler);
  if (is_allowed)
    return space;
  code_space_free(space);
  return NULL;
}

void code_space_free(struct code_space *space) {
  if (space)
    munmap(space->start, space->size);
  free(space);
}

const void *code_space_add(struct code_space *space, const struct assembler *assembler) {
  char *code = space->start + space->used, *page = code - space->used % HOST_PAGE;
  size_t size = (size_t)(code - page) + assembler->bytes.count;
  if (space->used + assembler->bytes.count > space->size ||
      mprotect(page, size, PROT_READ | PROT_WRITE))
    return NULL;
  memcpy(code, assembler->bytes.at, assembler->bytes.count);
  space->used += (assembler->bytes.count + CODE_ALIGNMENT - 1) & -(size_t)CODE_ALIGNMENT;
  if (!mprotect(page, size, PROT_READ | PROT_EXEC))
    return code;
  if (space->kept) // the first was allowed, and older code is on this page
    out_of_memory();
  return NULL;
}

bool code_space_is_full(const struct code_space *space) {
  return space->used > space->size / 3 * 2;
}

void code_space_empty(struct code_space *space) { space->used = space->kept; }
