"""One small project goes through each build system, and gives the same finding from each."""
import json
import os
import shlex
import unittest

from support import TINE, TineTest

SOURCES = {
    "main.c": '#include <tine.h>\n#include "share.h"\n'
              'int main(void) { return share(tine_range(0, 9, "n")); }\n',
    "share.h": "int share(int n);\n",
    "share.c": '#include "share.h"\nint share(int n) { return 100 / (n - BAD); }\n',
    "other.c": "int main(void) { return 0; }\n",
}
MAKEFILE = """CFLAGS = -O2 -DBAD=7 -MMD -fno-tree-pre
app: main.o libshare.a
\t$(CC) $^ -o $@
libshare.a: libshare.a(share.o)
"""
CMAKE_LISTS = """cmake_minimum_required(VERSION 3.25)
project(app C)
add_library(share SHARED share.c)
target_compile_definitions(share PRIVATE "BAD=(3 + 4)")
add_executable(app main.c)
target_link_libraries(app share)
add_executable(other other.c)
"""
CONFIGURE_AC = """AC_INIT([app], [1])
AM_INIT_AUTOMAKE([foreign])
LT_INIT
AC_CHECK_FUNC([no_such_function], [AC_MSG_ERROR([a missing function was found])])
AC_CHECK_FUNC([strlen], [AC_DEFINE([BAD], [7])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
"""
MAKEFILE_AM = """lib_LTLIBRARIES = libshare.la
libshare_la_SOURCES = share.c
bin_PROGRAMS = app app_static
app_SOURCES = main.c
app_LDADD = libshare.la
app_static_SOURCES = main.c
app_static_LDADD = libshare.la
app_static_LDFLAGS = -static
"""


class Project(TineTest):
    def setUp(self) -> None:
        super().setUp()
        for name, text in SOURCES.items():
            self.write(name, text)

    def build(self, *command: str) -> None:
        self.execute(*command, status=0, env={**os.environ, "CC": f"{shlex.quote(TINE)} cc"})

    def assert_finds(self, *inputs: str) -> None:
        self.tine("run", *inputs, status=1)
        self.assertTrue(self.summary()["complete"])
        [finding] = self.summary()["findings"]
        self.assertEqual((finding["kind"], os.path.basename(finding["file"]), finding["line"]),
                         ("division-by-zero", "share.c", 2))

    def assert_crashes(self, program: str) -> None:
        """The finding's test kills the native program with SIGFPE, in the sandbox and outside."""
        self.assertIn("1 confirmed", self.tine("replay"))
        self.execute(program, status=-8, env={**os.environ, "KTEST_FILE": self.finding_test()})


class BuildSystems(Project):
    def test_make(self) -> None:
        self.write("Makefile", MAKEFILE)
        self.build("make")
        self.assert_finds("app")
        self.assert_crashes("./app")

    def test_cmake(self) -> None:
        self.write("CMakeLists.txt", CMAKE_LISTS)
        self.build("cmake", "-B", "out", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release",
                   "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        self.build("cmake", "--build", "out")
        self.assert_finds("out/app")
        self.assert_crashes("out/app")
        self.assertIn("2 files define 'main'",
                      self.tine("run", "out/compile_commands.json", status=2))
        self.assert_finds("out/compile_commands.json", "main.c")

    def test_autotools_with_libtool(self) -> None:
        self.write("configure.ac", CONFIGURE_AC)
        self.write("Makefile.am", MAKEFILE_AM)
        self.build("autoreconf", "--install")
        self.build("./configure")
        self.build("make")
        self.assert_finds("app_static")
        self.assertIn("app is a libtool wrapper", self.tine("run", "app", status=2))
        self.assert_finds("main.c", ".libs/libshare.so")
        self.assertIn("as predicted", self.tine("replay"))
        self.assert_finds(".libs/app", ".libs/libshare.so")
        self.assert_crashes("./app")


class Libraries(Project):
    def test_constructors_follow_dependencies(self) -> None:
        """Replay compares what is printed with the native order."""
        for name, needs in {"a": "", "b": "a", "e": "", "d": "ea", "main": "abd"}.items():
            priority = "(101)" if name == "main" else ""
            self.write(f"{name}.c", f"""int puts(const char *);
__attribute__((constructor{priority})) static void start(void) {{ puts("start {name}"); }}
__attribute__((destructor{priority})) static void stop(void) {{ puts("stop {name}"); }}
int {name}(void) {{ return 0; }}""")
            output = ["-o", name] if name == "main" else ["-shared", "-o", f"lib{name}.so"]
            self.tine("cc", "-fPIC", f"{name}.c", *output, "-L.", "-Wl,-rpath,$ORIGIN",
                      "-Wl,--no-as-needed", *(f"-l{each}" for each in needs))
        self.tine("run", "main", "--require-safe")
        self.assertIn("1 as predicted", self.tine("replay"))


class Databases(Project):
    def database(self, *entries: object) -> str:
        return self.write("compile_commands.json", json.dumps(entries))

    def entry(self, name: str, *flags: str) -> object:
        return {"directory": str(self.folder), "file": name,
                "arguments": ["gcc", *flags, "-c", name, "-o", "out.o"]}

    def test_a_build_for_gcc(self) -> None:
        flags = ["-O2", "-Werror", "-Wlogical-op", "-fipa-pta", "-MD", "-MF", "out.d", "-DBAD=7"]
        self.assert_finds(self.database(self.entry("main.c"), self.entry("share.c", *flags),
                                        self.entry("not_c.f90")))
        self.assertEqual(self.summary()["assumptions"], [])
        self.assertEqual(list(self.folder.glob("out.*")), [])

    def test_a_harness_replaces_main(self) -> None:
        self.assert_finds("main.c", self.database(self.entry("other.c"),
                                                  self.entry("share.c", "-DBAD=7")))

    def test_precompiled_headers(self) -> None:
        self.write("all.h", "#define STATUS 0\n")
        uses = [word for flag in ["-include-pch", "all.pch", "-include", "all.h"]
                for word in ["-Xclang", flag]]
        sources = {"all.h.c": ("", ["-Xclang", "-emit-pch", "-x", "c-header"]),
                   "only.c": ("int main(void) { return STATUS; }", uses)}
        self.tine("run", "--require-safe", self.database(*(
            {"directory": ".", "file": self.write(name, text), "arguments": ["cc", *flags, name]}
            for name, (text, flags) in sources.items())))

    def test_another_processor_is_not_mixed_with_x86_until_that_is_asked_for(self) -> None:
        for command in ("ccache /opt/bin/arm-none-eabi-gcc", "clang --target=riscv32",
                        "clang -target aarch64-linux-gnu", "cc -mcpu=cortex-m4 -mthumb",
                        "gcc -march=rv32imac -mabi=ilp32"):
            with self.subTest(command):
                database = self.database(self.entry("main.c"), {
                    "directory": ".", "file": "share.c",
                    "command": f"{command} -DBAD=7 -c share.c"})
                self.assertIn("add --as-x86", self.tine("run", database, status=2))
                self.assert_finds(database, "--as-x86")
                self.assertIn("compiled for x86", " ".join(self.summary()["assumptions"]))
        self.assert_finds(self.database(self.entry("main.c"), self.entry(
            "share.c", "--target=x86_64-linux-gnu", "-march=x86-64", "-DBAD=7")))

    def test_a_file_that_only_adds_to_a_section_is_linked(self) -> None:
        self.write("adds.c", '__attribute__((section("numbers"), used)) static int five = 5;')
        self.write("reads.c", "extern int __start_numbers[];\n"
                              "int main(void) { return 1 / (*__start_numbers - 5); }")
        self.tine("run", self.database(self.entry("reads.c"), self.entry("adds.c")), status=1)
        self.assertEqual(self.kinds(), ["division-by-zero"])

    def test_bad_databases(self) -> None:
        def refused(cause: str, database: str) -> None:
            self.assertIn(cause, self.tine("run", database, status=2))
        refused("bad.json:1 is not valid JSON", self.write("bad.json", "[{"))
        refused("not a compilation database", self.write("bad.json", "{}"))
        refused("an entry without", self.database({"file": "main.c"}))
        refused("gone.c is listed but missing", self.database(self.entry("gone.c")))
        refused("share.c does not compile", self.database(self.entry("share.c")))


if __name__ == "__main__":
    unittest.main()
