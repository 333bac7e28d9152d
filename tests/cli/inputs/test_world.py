"""The options that shape a program's world, and that the world is apart from the host."""
import os
import struct
import unittest

from support import TineTest

VANDAL = """#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
int main(int argc, char **argv) {
  char bytes[8] = "";
  assert(open(argv[2], O_WRONLY | O_TRUNC) < 0 && unlink(argv[2]) < 0);
  assert(chdir(argv[1]) == 0);
  assert(open("escape", O_RDONLY) < 0 && open("../secret", O_RDONLY) < 0);
  int file = open("inner/link", O_RDWR);
  assert(read(file, bytes, 7) == 4 && strcmp(bytes, "kept") == 0);
  assert(write(file, "more", 4) == 4 && ftruncate(file, 6) == 0 && fchmod(file, 0) == 0);
  assert(rename("kept", "inner/moved") == 0 && unlink("doomed") == 0 && mkdir("new", 0700) == 0);
  assert(access("kept", F_OK) < 0 && access("doomed", F_OK) < 0);
  assert(creat("/tmp/work/made", 0644) >= 0 && rename("/tmp/work/made", "/tmp/work/a.c") == 0);
  puts("done");
}
"""


class WorldTest(TineTest):
    def snapshot(self) -> dict[str, object]:
        return {str(path): (path.lstat().st_mode, path.lstat().st_mtime_ns,
                            path.read_bytes() if path.is_file() else None)
                for path in self.folder.rglob("*")
                if not str(path.relative_to(self.folder)).startswith("tine-")}

    def objects(self, test: str) -> list[tuple[str, bytes]]:
        data = (self.folder / "tine-last/tests" / test).read_bytes()
        at = 9

        def number() -> int:
            nonlocal at
            at += 4
            return int(struct.unpack_from(">I", data, at - 4)[0])

        def string() -> bytes:
            nonlocal at
            size = number()
            at += size
            return data[at - size:at]

        for _ in range(number()):
            string()
        at += 8
        return [(string().decode(), string()) for _ in range(number())]

    def test_near_miss_of_an_option_gets_a_warning(self) -> None:
        said = self.tine("run", self.program("return 0;"), "--", "--sym-arg=3", "--symbolic")
        self.assertIn("'--sym-arg=3' goes to the program as it is", said)
        self.assertNotIn("--symbolic", said)

    def test_a_program_changes_nothing_on_the_host(self) -> None:
        data = self.folder / "data"
        (data / "inner").mkdir(parents=True)
        self.write("data/kept", "kept")
        self.write("data/doomed", "doomed")
        secret = str(self.folder / self.write("secret", "secret"))
        os.symlink("../kept", data / "inner/link")
        os.symlink(secret, data / "escape")
        self.write("a.c", VANDAL)
        before = self.snapshot()
        places = {"data": str(data), "data:/data": "/data", "data:in/here": "in/here"}
        for option, place in places.items():
            self.tine("run", "a.c", "--host-folder", option, "--", place, secret)
            self.assertEqual(self.summary()["verdict"], "safe")
            self.assertIn("done", self.tine("show", "tine-last/tests/test000001.ktest"))
            self.tine("replay", "tine-last")
            self.assertEqual(self.snapshot(), before)

    def test_objects_are_klees(self) -> None:
        self.program("if (argc != 3) tine_silent_exit();")
        self.tine("run", "a.c", "--", "--sym-env", "V", "2",
                  "--sym-stdout", "--fd-fail", "--sym-stdin", "5", "--sym-files", "2", "3",
                  "--sym-args", "0", "1", "4", "--sym-arg", "6")
        objects = self.objects("test000001.ktest")
        self.assertEqual([(name, len(value)) for name, value in objects], [
            ("n_args", 4), ("arg00", 5), ("arg01", 7), ("A_data", 3), ("A_data_stat", 144),
            ("B_data", 3), ("B_data_stat", 144), ("stdin", 5), ("stdin_stat", 144),
            ("read_fail", 4), ("write_fail", 4), ("close_fail", 4), ("ftruncate_fail", 4),
            ("getcwd_fail", 4), ("stdout", 1024), ("stdout_stat", 144), ("env_V", 3)])
        values = dict(objects)
        self.assertRegex(values["arg01"], b"^[ -~]{6}\0$")
        self.assertEqual(values["stdin_stat"], bytes(24) + struct.pack("<I", 0o100644) + bytes(116))

    def test_malformed_options_are_refused(self) -> None:
        self.program("return 0;")
        for words, message in (
                ("-- --sym-arg", "--sym-arg lacks a value"),
                ("-- --sym-args 1 2", "--sym-args MIN MAX N"),
                ("-- -sym-stdin x", "not 'x'"),
                ("-- --max-fail -1", "not '-1'"),
                ("-- --sym-args 3 2 1", "a MIN that is no more"),
                ("-- --sym-args 0 100 1", "at most 99"),
                ("-- --sym-files 0 1", "from 1 to"),
                ("-- --sym-files 1 1 --sym-files 1 1", "only once"),
                ("-- --sym-stdin 999999999", "MB of input"),
                ("-- --sym-env A=B 1", "the name of a variable"),
                ("--env A", "NAME=VALUE"),
                ("--host-folder missing", "No such file"),
                ("--host-folder a.c", "needs a folder"),
                ("--host-folder .:", "DIR:GUEST_PATH")):
            with self.subTest(words):
                self.assertIn(message, self.tine("run", "a.c", *words.split(), status=2))


if __name__ == "__main__":
    unittest.main()
