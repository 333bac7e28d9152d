// As in glibc, the standard streams are variables that a program may assign to, and a FILE has the
// fields that inline functions and gnulib reach into.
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

#define __NEED_off_t
#include <bits/alltypes.h>

// glibc's _IO_CURRENTLY_PUTTING. Its other flags that programs read have musl's values.
#define F_PUTTING 0x800
// The stream writes straight to memory, and takes no buffer.
#define F_OWN_BUFFER 0x10000

#define GLIBC_BUFSIZ 8192

// musl's fields under musl's names, in glibc's places.
struct _IO_FILE {
  unsigned flags;
  unsigned char *rpos, *rend, *read_base;
  unsigned char *wbase, *wpos;
  // Null, so that the inline putc_unlocked always calls __overflow.
  unsigned char *inline_write_end;
  unsigned char *buf, *wend;
  // What ungetc pushes back goes before the unread bytes, which move to `backup_base` if there is
  // no room. The other two are null.
  unsigned char *save_base, *backup_base, *save_end;
  FILE *prev, *next;
  int fd, pipe_pid;
  long lockcount;
  int mode;
  void *cookie;
  off_t cached_offset; // programs may write it, and nothing reads it
  int (*close)(FILE *);
  size_t (*read)(FILE *, unsigned char *, size_t);
  size_t (*write)(FILE *, const unsigned char *, size_t);
  off_t (*seek)(FILE *, off_t, int);
  size_t buf_size;
  volatile int lock;
  int lbf;
  off_t off;
  char *getln_buf;
  unsigned char *shend;
  off_t shlim, shcnt;
  FILE *prev_locked, *next_locked;
  struct __locale_struct *locale;
  void (*after_flush)(FILE *);
  // How far before `rend` the first byte was pushed back that had not been read from there, or 0.
  size_t pushed_from;
  unsigned char short_buffer[2];
};

// musl's own definition comes later, and is left unused.
#define _IO_FILE __unused_FILE
