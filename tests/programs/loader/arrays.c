// Constructors and destructors run in the native order, whichever way they are listed.
// variants: -O0 | -O2 | -m32
// with: arrays.part.c
#include <stdio.h>

#define SAY(name) \
  static void name(void) { puts(#name); }
#define ENTRY(where, name) \
  SAY(name) __attribute__((section(where), used)) static void (*name##_entry)(void) = name;

ENTRY(".init_array", plain)
ENTRY(".init_array.00300", third)
ENTRY(".preinit_array", early)
ENTRY(".ctors.65285", second)
ENTRY(".fini_array", plain_end)
ENTRY(".fini_array.00200", late_end)
ENTRY(".dtors.65035", middle_end)
__attribute__((constructor(200))) SAY(first) __attribute__((destructor(300))) SAY(later_end)
    SAY(one) SAY(two)
        __attribute__((section(".init_array.00400"), used,
                       aligned(sizeof(void *)))) static void (*pair[])(void) = {one, two};
__attribute__((section(".ctors.65085"), used,
               aligned(sizeof(void *)))) static void (*reversed[])(void) = {one, two};

int main(void) { return puts("main") < 0; }
