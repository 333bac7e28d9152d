// Included by every file of musl.
#pragma once
#include_next <features.h>

// Unlike musl's, this follows a name that a macro has changed.
#undef weak_alias
#define ALIAS_TARGET(name) __alias__(#name)
#define weak_alias(old, new) extern __typeof(old) new __attribute__((__weak__, ALIAS_TARGET(old)))

// musl's off_t always has 64 bits. Where glibc's has 32, musl's functions step aside and leave
// their plain names to glibc/i386/offsets.c.
#if __SIZEOF_LONG__ == 4
#define fseeko __wide_fseeko
#define ftello __wide_ftello
#define ftruncate __wide_ftruncate
#define lseek __wide_lseek
#define mmap __wide_mmap
#define pread __wide_pread
#define pwrite __wide_pwrite
#define truncate __wide_truncate
#endif
