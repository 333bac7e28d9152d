"""A file that cannot be run is refused with its cause, and code that cannot be run loses a path."""
import struct
import unittest

from support import TineTest

PT_LOAD, PT_DYNAMIC, DT_SYMTAB, DT_RELASZ = 1, 2, 6, 8

# With the argument "x" it does something that Tine does not follow.
ONE_ODD_PATH = """#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
__attribute__((noinline)) int seven(void) { return 7; }
int main(int argc, char **argv) {
  if (argv[1][0] == 'x') { %s }
  if (argv[1][0] == 'y') abort();
  return 0;
}
"""


def patched(whole: bytes, offset: int, layout: str, value: int) -> bytes:
    copy = bytearray(whole)
    struct.pack_into(layout, copy, offset, value)
    return bytes(copy)


def program_header(whole: bytes, kind: int) -> int:
    """The offset of the last one of that kind."""
    start, count = struct.unpack_from("<Q", whole, 32)[0], struct.unpack_from("<H", whole, 56)[0]
    return max(at for at in range(start, start + 56 * count, 56)
               if struct.unpack_from("<I", whole, at)[0] == kind)


def dynamic_value(whole: bytes, tag: int) -> int:
    """The offset of that entry's value."""
    start = struct.unpack_from("<Q", whole, program_header(whole, PT_DYNAMIC) + 8)[0]
    return next(at + 8 for at in range(start, len(whole), 16)
                if struct.unpack_from("<Q", whole, at)[0] == tag)


class BadFiles(TineTest):
    def build(self, *flags: str) -> bytes:
        self.execute("gcc", "-s", self.write("a.c", "int main(void) { return 0; }"), *flags,
                     "-o", "app", status=0)
        return (self.folder / "app").read_bytes()

    def refused(self, cause: str, contents: bytes) -> None:
        """Both as the program, and as a library of one."""
        self.write("bad", contents)
        self.write("a.c", "int main(void) { return 0; }")
        for words in ["bad"], ["a.c", "--native-lib=bad"]:
            with self.subTest(cause, words=words, size=len(contents)):
                self.assertRegex(self.tine("run", *words, status=2), f"error: .*bad is {cause}")
                self.assertFalse((self.folder / "tine-last").exists())

    def test_another_processor(self) -> None:
        whole = self.build()
        for machine, name in (183, "AArch64"), (243, "RISC-V"), (0x7777, "another processor"):
            self.refused(f"for {name}, and Tine runs machine code only for x86-64",
                         patched(whole, 18, "<H", machine))

    def test_32_bits(self) -> None:
        self.refused("for 32-bit x86", self.build("-m32"))

    def test_other_systems(self) -> None:
        self.refused("a PE file", b"MZ".ljust(60, b"\0") + b"\x40\0\0\0PE\0\0\x64\x86" + bytes(200))
        self.refused("a Mach-O file", struct.pack("<4I", 0xfeedfacf, 0x1000007, 3, 2) + bytes(200))
        self.refused("a Mach-O file", struct.pack(">3I", 0xcafebabe, 2, 0x1000007) + bytes(200))

    def test_a_file_that_is_cut_short(self) -> None:
        whole = self.build()
        for size in 4, 20, 63, 64, 100, 1000, len(whole) // 2:
            self.refused("a damaged ELF file", whole[:size])

    def test_damage_is_named(self) -> None:
        whole = self.build()
        for part, offset in (("program headers", 32), ("entry point", 24),
                             ("segments", program_header(whole, PT_LOAD) + 8),
                             ("dynamic section", program_header(whole, PT_DYNAMIC) + 16),
                             ("relocations", dynamic_value(whole, DT_RELASZ)),
                             ("symbols", dynamic_value(whole, DT_SYMTAB))):
            self.refused(f"a damaged ELF file: its {part}", patched(whole, offset, "<Q", 1 << 40))

    def test_a_program_needs_no_section_headers(self) -> None:
        whole = self.build()
        end = struct.unpack_from("<Q", whole, 40)[0]
        bare = patched(patched(whole, 40, "<Q", 0), 60, "<I", 0)[:end]
        self.tine("run", self.write("bare", bare), "--require-safe")

    def test_a_missing_library(self) -> None:
        self.execute("gcc", "-shared", self.write("gone.c", "int gone;"), "-o", "libgone.so",
                     status=0)
        self.build("-Wl,--no-as-needed", "-L.", "-lgone")
        (self.folder / "lib").mkdir()
        (self.folder / "libgone.so").rename(self.folder / "lib/libgone.so")
        self.assertIn("app needs the library libgone.so, which is not found",
                      self.tine("run", "app", status=2))
        self.tine("run", "app", "--native-lib=lib/libgone.so", "--require-safe")

    def test_two_programs_or_none(self) -> None:
        self.write("other", self.build())
        self.assertIn("are both programs", self.tine("run", "app", "other", status=2))
        self.execute("gcc", "-shared", self.write("f.c", "int f;"), "-o", "f.so", status=0)
        self.assertIn("no function named main", self.tine("run", "f.so", status=2))

    def test_what_needs_the_types_of_source(self) -> None:
        self.write("other", self.build())
        self.assertIn("tine diff needs the source", self.tine("diff", "app", "other", status=2))


class BadCode(TineTest):
    def loses_one_path(self, statements: str, detail: str, *flags: str) -> None:
        self.execute("gcc", "-w", "-O1", "-s", self.write("a.c", ONE_ODD_PATH % statements), *flags,
                     status=0)
        self.tine("run", "a.out", "--exact", "--", "--sym-arg", "1", status=1)
        self.assertEqual(self.kinds(), ["abort"])
        loss, = self.summary()["incomplete"]
        self.assertEqual((loss["reason"], loss["count"]), ("unsupported", 1))
        self.assertIn(detail, loss["detail"].lower())

    def test_an_unknown_instruction(self) -> None:
        for name, operands in (("sha1msg1", "%xmm0, %xmm1"), ("vpaddd", "%zmm0, %zmm1, %zmm2"),
                               ("paddb", "%mm0, %mm1"), ("fsin", "")):
            with self.subTest(name):
                self.loses_one_path(f'__asm__ volatile("{name} {operands}");', name)

    def test_bytes_that_are_no_instruction(self) -> None:
        self.loses_one_path('__asm__ volatile(".byte 0x06");', "instruction")

    def test_code_that_the_program_makes(self) -> None:
        self.loses_one_path("""
            char *code = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            *code = 0xc3;
            ((void (*)(void))code)();""", "written")

    def test_code_that_changes_itself(self) -> None:
        self.loses_one_path("""
            mprotect((void *)((size_t)seven & -4096), 8192, PROT_READ | PROT_WRITE | PROT_EXEC);
            ((volatile char *)seven)[1] = 8;
            return ((int (*volatile)(void))seven)();""", "")


if __name__ == "__main__":
    unittest.main()
