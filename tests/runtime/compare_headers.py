"""Programs are compiled against glibc's headers and the runtime against musl's. This compiles the
same sizes, offsets and constants against both, and fails where they differ.

Usage: compare_headers.py RUNTIME_FOLDER ARCHITECTURE
"""

import json
import re
import subprocess
import sys
from pathlib import Path

HEADERS = """ctype errno fcntl fenv float fnmatch getopt inttypes langinfo limits locale math
    pthread search semaphore setjmp signal stddef stdint stdio stdlib string sys/ioctl
    sys/select sys/time sys/types sys/uio time unistd wchar wctype""".split()

# Every macro that both libraries define and that one of these patterns matches is compared.
CONSTANTS = r"""E[A-Z0-9]+ SIG(?!RT|STKSZ|EV)[A-Z0-9]+ SEEK_\w+ _IO[FLN]BF LC_[A-Z]+ CLOCK_\w+
    CLOCKS_PER_SEC FP_(NAN|INFINITE|ZERO|SUBNORMAL|NORMAL|ILOGB\w+) FE_TONEAREST RAND_MAX WEOF
    FNM_\w+ REGS?_\w+ RE_(?!DUP)\w+ STD\w+_FILENO
    PTHREAD_MUTEX_(NORMAL|RECURSIVE|ERRORCHECK|DEFAULT) PTHREAD_ONCE_INIT FD_SETSIZE TCGETS
    TIOCGWINSZ CODESET RADIXCHAR \w+_argument EXIT_\w+ _SC_PAGESIZE (FLT|DBL|LDBL)_MANT_DIG
    U?INT(MAX|PTR)_MAX WCHAR_M(IN|AX) TIME_UTC""".split()

TYPES = """wchar_t wint_t wctype_t mbstate_t max_align_t clock_t clockid_t pid_t ssize_t intmax_t
    float_t double_t div_t ldiv_t lldiv_t imaxdiv_t jmp_buf sigjmp_buf sigset_t fd_set regex_t
    regoff_t regmatch_t ENTRY sem_t pthread_t pthread_key_t pthread_once_t pthread_attr_t
    pthread_mutex_t pthread_mutexattr_t pthread_cond_t pthread_rwlock_t pthread_spinlock_t
    cookie_io_functions_t""".split()

FIELDS = {
    "struct tm": "tm_sec tm_min tm_hour tm_mday tm_mon tm_year tm_wday tm_yday tm_isdst tm_gmtoff "
                 "tm_zone",
    "struct lconv": "decimal_point thousands_sep grouping currency_symbol frac_digits "
                    "int_n_sign_posn",
    "struct iovec": "iov_base iov_len",
    "struct option": "name has_arg flag val",
    "regex_t": "buffer allocated used syntax fastmap translate re_nsub",
    "struct re_registers": "num_regs start end",
    "struct obstack": "chunk_size chunk object_base next_free chunk_limit alignment_mask chunkfun "
                      "freefun extra_arg",
    "regmatch_t": "rm_so rm_eo",
    "lldiv_t": "quot rem",
}

# What glibc's inline functions and gnulib touch in a FILE, and the fields of musl's that stand in.
STREAM_FIELDS = {"_flags": "flags", "_IO_read_ptr": "rpos", "_IO_read_end": "rend",
                 "_IO_read_base": "read_base", "_IO_write_base": "wbase", "_IO_write_ptr": "wpos",
                 "_IO_write_end": "inline_write_end", "_IO_buf_base": "buf",
                 "_IO_save_base": "save_base", "_IO_save_end": "save_end", "_fileno": "fd",
                 "_offset": "cached_offset"}


def expression_pairs(architecture: str, macros: set[str]) -> list[tuple[str, str]]:
    """Expressions for glibc and for musl that must have the same value."""
    same = sorted(name for name in macros if re.fullmatch("|".join(CONSTANTS), name))
    same += [f"sizeof({name})" for name in [*TYPES, *FIELDS]]
    same += [f"offsetof({name}, {field})" for name in FIELDS for field in FIELDS[name].split()]
    pairs = [(expression, expression) for expression in same]
    pairs += [(f"offsetof(FILE, {theirs})", f"offsetof(FILE, {ours})")
              for theirs, ours in STREAM_FIELDS.items()]
    pairs += [("_IO_EOF_SEEN", "F_EOF"), ("_IO_ERR_SEEN", "F_ERR"),
              ("sizeof(off64_t)", "sizeof(off_t)"), ("sizeof(off_t)", "sizeof(long)"),
              # musl keeps one off_t at the start of an fpos_t.
              ("sizeof(fpos_t) >= sizeof(off64_t)", "1")]
    narrow = "32" if architecture == "i386" else ""
    pairs.append(("sizeof(time_t)", f"sizeof(time{narrow}_t)"))
    for name, field in ("timespec", "tv_nsec"), ("timeval", "tv_usec"):
        for form in "sizeof(struct {})", f"offsetof(struct {{}}, {field})":
            pairs.append((form.format(name), form.format(name + narrow)))
    return pairs


class Library:
    def __init__(self, command: list[str], extra_headers: list[str]) -> None:
        self.command = command
        self.prelude = "".join(f"#include <{name}.h>\n" for name in HEADERS + extra_headers)

    def compile(self, text: str, *flags: str) -> str:
        return subprocess.check_output([*self.command, "-w", *flags, "-x", "c", "-", "-o", "-"],
                                       input=self.prelude + text, text=True)

    def macros(self) -> set[str]:
        return set(re.findall(r"#define (\w+) ", self.compile("", "-E", "-dM")))

    def values(self, expressions: list[str]) -> list[str]:
        text = "".join(f"long long value{i} = {each};\n" for i, each in enumerate(expressions))
        return re.findall(r"@value\d+ = .*? i64 (-?\d+)", self.compile(text, "-S", "-emit-llvm"))


def main() -> int:
    folder, architecture = sys.argv[1:]
    database = json.loads((Path(folder) / architecture / "compile_commands.json").read_text())
    command = database[0]["arguments"][:-2]
    glibc = Library([*command[:2], "-D_GNU_SOURCE", *(["-msse2"] * ("-msse2" in command))],
                    ["regex", "obstack"])
    time32 = ["compat/time32/time32"] if architecture == "i386" else []
    musl = Library(command, ["stdio_impl", "glibc/regex/interface", "glibc/heap/obstack",
                             *time32])

    pairs = expression_pairs(architecture, glibc.macros() & musl.macros())
    theirs = glibc.values([pair[0] for pair in pairs])
    ours = musl.values([pair[1] for pair in pairs])
    rows = list(zip(pairs, theirs, ours, strict=True))
    differing = [f"{pair[0]} is {a} in glibc, but {pair[1]} is {b} in the runtime"
                 for pair, a, b in rows if a != b]
    print(*differing, f"{len(differing)} of {len(rows)} values differ", sep="\n")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
