// Starts a program of machine code, and finds the functions that it calls through pointers.
#include "kernel/engine_calls.h"
#include "unused.h"
#include "x86/machine/loaded.h"

#include <elf.h>
#include <stdbool.h>
#include <stdlib.h>

#pragma weak __kernel_has_mapped_code
extern bool __kernel_has_mapped_code;
#pragma weak __loader_has_unloaded
#pragma weak __loader_check_call
extern bool __loader_has_unloaded;
void __loader_check_call(const void *target);
extern char **__environ;

typedef int main_function(int argc, char **argv, char **envp);

static int count;
static char **arguments;

static bool is_code(uintptr_t address) {
  bool is_in_one = false;
  for (uint64_t i = 0; i < __x86_loaded.range_count; i++)
    is_in_one |= address - __x86_loaded.ranges[i].start < __x86_loaded.ranges[i].size;
  return is_in_one;
}

// After such a finding, any instruction could be next.
__attribute__((noinline)) static uintptr_t choose_target(uintptr_t target) {
  if (!__tine_may_hold(!is_code(target)))
    return __tine_split(target);
  __tine_prefer(target >> 47 || is_code(target));
  __tine_check("invalid-call", !is_code(target) & (target != 0),
               "the input decides where a call or a jump goes");
  if (!target)
    return 0;
  return __tine_settle(target, "the input decides where a call or a jump goes");
}

__attribute__((noinline)) _Noreturn static void miss(uintptr_t target) {
  if (target &&
      (__x86_loaded.may_write_code || (&__kernel_has_mapped_code && __kernel_has_mapped_code)))
    __tine_unsupported("code that the program may have written");
  __tine_fail("invalid-call", target ? "a call or a jump goes to an address that holds no code"
                                     : "call through a null pointer");
}

uintptr_t __x86_door(uintptr_t target) {
  if (__tine_is_symbolic(target))
    target = choose_target(target);
  if (&__loader_has_unloaded && __loader_has_unloaded)
    __loader_check_call((const void *)target);
  const struct code_range *range = __x86_loaded.ranges;
  for (; target - range->start >= range->size; range++)
    if (range + 1 == __x86_loaded.ranges + __x86_loaded.range_count)
      miss(target);
  return range->first_door + (target - range->start) * range->spacing;
}

// It comes before all constructors.
void __x86_resolve(void) {
  const uintptr_t *pair = (const uintptr_t *)(__x86_loaded.ranges + __x86_loaded.range_count);
  for (uint64_t i = 0; i < __x86_loaded.resolver_count; i++, pair += 2)
    *(void **)pair[0] = ((void *(*)(void))pair[1])();
}

// A program that is linked dynamically learns nothing from its stack but where main is.
int __x86_main(int argc, char **argv, char **envp) {
  if (__x86_loaded.function)
    return ((main_function *)__x86_loaded.function)(argc, argv, envp);
  count = argc;
  arguments = argv;
  static const char random_bytes[] = "not random bytes";
  const uintptr_t auxiliary[] = {AT_PHDR,   __x86_loaded.headers,
                                 AT_PHNUM,  __x86_loaded.header_count,
                                 AT_PHENT,  sizeof(Elf64_Phdr),
                                 AT_PAGESZ, MAPPING_PAGE_BYTES,
                                 AT_ENTRY,  __x86_loaded.entry,
                                 AT_CLKTCK, 100,
                                 AT_RANDOM, (uintptr_t)random_bytes,
                                 AT_SECURE, 0,
                                 AT_NULL,   0};
  size_t variables = 0, passed = __x86_loaded.is_static ? (size_t)argc : 0;
  while (__x86_loaded.is_static && envp[variables])
    variables++;
  uintptr_t *stack =
      __tine_map(ENTRY_STACK_ROOM + (passed + variables + 3) * 8 + sizeof auxiliary, 16);
  uintptr_t *words = stack + ENTRY_STACK_ROOM / 8;
  *words = passed;
  __tine_copy(words + 1, argv, passed * 8);
  __tine_copy(words + passed + 2, envp, variables * 8);
  __tine_copy(words + passed + variables + 3, auxiliary, sizeof auxiliary);
  ((void (*)(void *))__x86_loaded.entry)(stack);
  __tine_unsupported("a return from a program's entry");
}

int __libc_start_main(main_function *main) { exit(main(count, arguments, __environ)); }

void *__tls_get_addr(const uintptr_t *index) { return __x86_thread_pointer + index[0] + index[1]; }

// exit has run a library's handlers by now, and dlclose runs them next.
void __cxa_finalize(UNUSED void *library) {}
