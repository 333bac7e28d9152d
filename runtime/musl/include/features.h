// Included by every file of musl.
#pragma once
#include_next <features.h>

// Unlike musl's, this follows a name that a macro has changed.
#undef weak_alias
#define ALIAS_TARGET(name) __alias__(#name)
#define weak_alias(old, new) extern __typeof(old) new __attribute__((__weak__, ALIAS_TARGET(old)))

// musl's off_t and ino_t always have 64 bits. Where glibc's have 32, musl's functions step aside
// and leave their plain names to glibc/i386.
#if __SIZEOF_LONG__ == 4
#define alphasort __wide_alphasort
#define fallocate __wide_fallocate
#define fseeko __wide_fseeko
#define fstatfs __wide_fstatfs
#define fstatvfs __wide_fstatvfs
#define ftello __wide_ftello
#define ftruncate __wide_ftruncate
#define ftw __wide_ftw
#define getrlimit __wide_getrlimit
#define lockf __wide_lockf
#define lseek __wide_lseek
#define mmap __wide_mmap
#define nftw __wide_nftw
#define posix_fadvise __wide_posix_fadvise
#define posix_fallocate __wide_posix_fallocate
#define pread __wide_pread
#define preadv __wide_preadv
#define prlimit __wide_prlimit
#define pwrite __wide_pwrite
#define pwritev __wide_pwritev
#define readdir __wide_readdir
#define readdir_r __wide_readdir_r
#define scandir __wide_scandir
#define sendfile __wide_sendfile
#define setrlimit __wide_setrlimit
#define statfs __wide_statfs
#define statvfs __wide_statvfs
#define truncate __wide_truncate
#define versionsort __wide_versionsort
#endif
