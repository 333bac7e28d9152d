"""Replay of whole programs: their arguments, files and streams, and the host's safety."""
import json
import os
import stat
import struct
import unittest
from pathlib import Path

from support import TineTest

HEADERS = "".join(f"#include <{name}.h>\n"
                  for name in ["fcntl", "signal", "stdio", "stdlib", "sys/stat", "unistd"])
DESCRIBES = r"""extern char **environ;
for (int i = 1; i < argc; i++) printf("[%s]", argv[i]);
for (char **variable = environ; *variable; variable++) printf("{%s}", *variable);
for (char name[] = "A"; *name <= 'C'; ++*name) {
  struct stat status;
  char data[9] = "";
  if (lstat(name, &status) == 0 && read(open(name, O_RDONLY), data, 8))
    printf(" %s:%o:%s", name, status.st_mode, data);
}
char line[9] = "";
read(0, line, 8);
printf(" %s:%s", isatty(0) ? "tty" : lseek(0, 0, SEEK_CUR) < 0 ? "pipe" : "file", line);
printf(" out:%s\n", isatty(1) ? "tty" : lseek(1, 0, SEEK_CUR) < 0 ? "pipe" : "file");
return 3;"""
CHOOSES = """if (argv[1][0] == 'a')
  return puts("letter") < 0;
if (argv[1][0] == 'k')
  raise(SIGTERM);
return getchar() == 'x' ? puts("x") < 0 : 2;"""


def counted(data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + data


def ktest(arguments: str, *inputs: bytes) -> bytes:
    words = [word.encode() for word in ["a.bc", *arguments.split()]]
    return b"".join([b"KTEST", struct.pack(">II", 3, len(words)), *map(counted, words),
                     struct.pack(">III", 0, 0, len(inputs)),
                     *(counted(b"input") + counted(data) for data in inputs)])


def status(mode: int) -> bytes:
    return struct.pack("<24xI116x", mode)


def snapshot(folder: Path) -> dict[Path, tuple[int, int, bytes]]:
    return {path: (path.lstat().st_mode, path.lstat().st_mtime_ns,
                   path.read_bytes() if path.is_file() else b"") for path in folder.rglob("*")}


class ReplayWorldTest(TineTest):
    def source(self, body: str) -> str:
        return self.write("a.c", f"{HEADERS}int main(int argc, char **argv) {{\n{body}\n}}\n")

    def native(self, body: str, *flags: str) -> str:
        self.clang("-w", self.source(body), *flags, "-o", "native")
        return "native"

    def replay_one(self, test: bytes, expected_status: int = 0) -> str:
        return self.tine("replay", self.write("t.ktest", test), "--native", "native",
                         status=expected_status)

    def test_arguments_variables_and_files(self) -> None:
        self.native(DESCRIBES)
        said = self.replay_one(ktest(
            "first --sym-files 3 2 -sym-args 0 3 2 last --sym-env PATH 1",
            struct.pack("<I", 2), b"abc", b"\0bc", b"aa", status(0), b"bb",
            status(stat.S_IFDIR | 0o750), b"cc", status(stat.S_IFLNK), b"p!"))
        self.assertIn("[first][ab][][last]{PATH=p} A:100644:aa B:40750: C:120777:cc pipe: out:pipe",
                      said)
        self.assertIn("no prediction: the program exited with status 3", said)
        shown = self.tine("show", "t.ktest")
        self.assertIn("command: PATH=p a.bc first ab '' last\n", shown)
        self.assertIn('file A: a file that holds "aa"\n', shown)
        self.assertIn("file B: an empty directory of mode 750\n", shown)

    def test_each_type_of_stream(self) -> None:
        self.native(DESCRIBES)
        for mode, seen in [(0, "pipe:in out:file"), (stat.S_IFREG, "file:in out:file"),
                           (stat.S_IFCHR, "tty:in out:tty")]:
            test = ktest("--sym-stdout --sym-stdin 2", b"in", status(mode), bytes(1024),
                         status(mode))
            self.assertIn(f"{{PATH=/usr/bin:/bin}} {seen}\n", self.replay_one(test))

    def test_tests_that_do_not_fit_their_options(self) -> None:
        self.native("return 0;")
        for test, complaint in [
            (ktest("--sym-arg 2", b"a"), "its options need 3"),
            (ktest("--sym-stdin 1", b"a"), "more inputs than it has"),
            (ktest("--sym-args 0 1 1", struct.pack("<I", 9)), "does not allow"),
            (ktest("--sym-files 1"), "lacks a value"), (ktest("--sym-arg x"), "bad number"),
        ]:
            self.assertIn(complaint, self.replay_one(test, 2))

    def test_a_folder_of_klees_with_counts_and_results(self) -> None:
        self.native(CHOOSES, "--coverage")
        (self.folder / "out").mkdir()
        for number, inputs in enumerate([[b"a\0"], list[bytes](), [b"b\0"], [b"a\0"]], 1):
            self.write(f"out/test00000{number}.ktest", ktest("--sym-arg 1", *inputs))
        self.tine("replay", "out", "--native", "native", "--gcov", "counts", "--json", "r.json")
        results = json.loads((self.folder / "r.json").read_text())
        self.assertEqual([test["exit_status"] for test in results["results"]], [0, -1, 2, 0])
        self.assertEqual((results["tests"], results["counts"]["no-prediction"]), (4, 3))
        self.assertEqual(list(self.folder.glob("*.gcda")), [])
        [counts] = self.folder.glob("counts/**/*.gcda")
        self.assertEqual(counts.parent, self.folder / "counts" / self.folder.relative_to("/"))
        counts = counts.rename(self.folder / counts.name)
        report = self.execute("llvm-cov-22", "gcov", "-t", counts, status=0)
        self.assertRegex(report, r' 2: +\d+: +return puts\("letter"\)')
        self.native("return 0;")
        self.assertIn("--coverage",
                      self.tine("replay", "out", "--native", "native", "--gcov", "c", status=2))

    def test_a_test_that_never_ends_is_counted(self) -> None:
        self.native('puts("serving");\nfor (;;)\n  pause();', "--coverage")
        self.write("a.ktest", ktest(""))
        self.tine("replay", "a.ktest", "--native", "native", "--gcov", "/", "--max-test-time=1s")
        [counts] = self.folder.glob("*.gcda")
        self.assertRegex(self.execute("llvm-cov-22", "gcov", "-t", counts, status=0),
                         r' 1: +\d+: *puts\("serving"\)')

    def test_standard_input_of_an_odd_type_is_a_file_as_in_replay(self) -> None:
        source = self.write("seeks.c", f"{HEADERS}int main(void) {{\n"
                            "  return lseek(0, 0, SEEK_CUR) < 0 ? 3 : 4;\n}\n")
        self.tine("run", source, "--out=first", "--", "--sym-stdin", "1")
        test = (self.folder / "first/tests/test000001.ktest").read_bytes()
        at = test.index(b"stdin_stat") + len(b"stdin_stat") + 4 + 25
        for kind in (stat.S_IFLNK, stat.S_IFBLK):
            self.write("seed.ktest", test[:at] + bytes([kind >> 8 | 1]) + test[at + 1:])
            self.tine("run", source, "--seeds=seed.ktest", "--", "--sym-stdin", "1")
            self.assertIn("status 4", self.tine("show", "tine-last/tests/test000001.ktest"))

    def test_predictions_are_compared(self) -> None:
        options = ["--tests=all", "--", "--sym-arg", "1", "--sym-stdin", "1"]
        self.tine("run", self.source(CHOOSES), *options)
        self.assertRegex(self.tine("replay"), r"(\d+) tests: \1 as predicted")
        self.tine("cc", "a.c", "-o", "built")
        self.tine("run", "built", *options)
        (self.folder / "a.c").unlink()
        self.assertRegex(self.tine("replay"), r"(\d+) tests: \1 as predicted")
        other = self.native(CHOOSES.replace("letter", "other"))
        self.assertIn('printed "other', self.tine("replay", "--native", other, status=1))

    def test_findings_in_a_linked_program_are_confirmed(self) -> None:
        self.write("inline.h", "inline int same(int x) { return x; }")
        self.tine("cc", "-g", "-O2", "-include", "inline.h", self.source("""
            char *block = aligned_alloc(16, same(2));
            if (argv[1][0] == 'a') return block[2];
            if (argv[1][0] != 'b') free(block);
            fclose(stderr);
            return 0;"""), "-o", "built")
        self.tine("run", "built", "--", "--sym-arg", "1", status=1)
        said = self.tine("replay")
        self.assertRegex(said, ": confirmed: out-of-bounds.*heap-buffer-overflow")
        self.assertRegex(said, ": confirmed: memory-leak.*LeakSanitizer")

    def test_the_host_does_not_change(self) -> None:
        host = self.folder / "host"
        for name in ["shown/unlinked", "shown/written", "shown/renamed", "hidden/unlinked",
                     "hidden/written", "hidden/renamed"]:
            (host / name).parent.mkdir(parents=True, exist_ok=True)
            (host / name).write_text("precious")
        for path in [self.folder, host, *host.rglob("*")]:
            path.chmod(0o777)
        before = snapshot(host)
        self.source(f"""
            const char *folders[] = {{"{host}/shown", "/data", "near", "{host}/hidden"}};
            for (int i = 0; i < 4; i++) {{
              chdir("/tmp/work");
              if (chdir(folders[i]) != 0) continue;
              int unlinked = unlink("unlinked") == 0;
              int written = write(open("written", O_WRONLY | O_TRUNC), "lost", 4) == 4;
              int renamed = rename("renamed", "moved") == 0;
              printf("%d%d%d%d ", unlinked, written, renamed, mkdir("new", 0700) == 0);
            }}
            if (argv[1][0] == 'a') return 1;
            return 0;""")
        self.tine("run", "a.c", "--host-folder=host/shown", "--host-folder=host/shown:/data",
                  "--host-folder=host/shown:near", "--", "--sym-arg", "1")
        self.assertEqual(snapshot(host), before)
        self.assertIn("1111 1111 1111 \n", self.tine("show", "tine-last/tests/test000002.ktest"))
        # The second test agrees only if it gets whole copies again.
        self.assertIn("2 as predicted", self.tine("replay"))
        self.assertIn("only the sandbox", self.tine("replay", "--no-sandbox", status=2))
        self.assertEqual(snapshot(host), before)
        self.assertFalse(os.path.exists("/data/new"))

    def test_printing_a_file_of_etc_is_no_contradiction(self) -> None:
        self.program("""const char *names[] = {"/etc/group", "/etc/passwd", "/etc/hosts"};
            FILE *file = fopen(names[tine_split(tine_range(0, 3, "which"))], "r");
            for (int byte; file && (byte = getc(file)) != EOF;) putchar(byte);
            return 0;""")
        self.tine("run", "a.c", "--tests=all")
        for number in (1, 2, 3):
            self.assertIn("reads a file of the system",
                          self.tine("show", f"tine-last/tests/test00000{number}.ktest"))
        self.tine("replay")


if __name__ == "__main__":
    unittest.main()
