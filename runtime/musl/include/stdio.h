// The standard streams are variables that a program may assign to, as in glibc.
#pragma once
#include_next <stdio.h>

extern FILE *__stdin_variable __asm__("stdin");
extern FILE *__stdout_variable __asm__("stdout");
extern FILE *__stderr_variable __asm__("stderr");

#undef stdin
#undef stdout
#undef stderr
#define stdin __stdin_variable
#define stdout __stdout_variable
#define stderr __stderr_variable
