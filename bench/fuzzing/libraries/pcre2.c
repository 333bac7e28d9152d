// PCRE2's own harness, which seeds rand() from the input.
// package: pcre2
// prepare: cd src; cp config.h.generic config.h; cp pcre2.h.generic pcre2.h;
// prepare: cp pcre2_chartables.c.dist pcre2_chartables.c
// build: -Isrc -DHAVE_CONFIG_H -DHAVE_MEMMOVE -DSUPPORT_UNICODE -DPCRE2_CODE_UNIT_WIDTH=8
// build: src/pcre2_!(dftables|jit_match|jit_misc|jit_test|printint|ucptables).c
typedef int the_harness_is_in_the_package;
