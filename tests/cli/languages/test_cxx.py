"""C++ as users meet it: build systems, bitcode, drivers and exported tests."""
import os
import re
import shutil
import unittest

from features import Features
from support import BUILD, CLANG, TineTest

CLANGXX = CLANG.replace("clang", "clang++")
FUNCTIONS = """#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>
namespace text {
enum class Mode { plain, loud };
struct Entry { std::string name; int score; };
std::string greet(const std::string &name, Mode mode) {
  return name == "Al" ? "yo" : (mode == Mode::loud ? "HI " : "hi ") + name;
}
int first(std::vector<Entry> entries, int &count) {
  count = entries.size() == 2;
  return count && entries[0].name == "x" ? entries[1].score : 0;
}
void drop_odd(std::vector<int> &numbers) { std::erase_if(numbers, [](int n) { return n & 1; }); }
int third(std::span<const short> items, std::string_view tag) { return tag == "x" ? items[2] : 0; }
int twice(int) { return 1; }
int twice(double) { return 2; }
int count(std::map<int, int> table) { return table.size(); }
class Counter {
  int total;
  std::vector<char> marks;
public:
  int add(int step) const;
};
int Counter::add(int step) const { return step == 3 && marks.size() == 1 ? total : 0; }
}
"""
LIBRARY = {
    "half.c": "int half(int x) { return x / 2; }\n",
    "main.cc": """#include <tine.h>
#include <vector>
extern "C" int half(int);
int main() {
  std::vector<int> table(3);
  table.reserve(8);
  return table[half(tine_range(0, 8, "x"))];
}
""",
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.16)
project(mixed C CXX)
add_library(half half.c)
add_executable(mixed main.cc)
target_link_libraries(mixed half)
""",
    "meson.build": """project('mixed', 'c', 'cpp')
executable('mixed', 'main.cc', link_with: static_library('half', 'half.c'))
""",
    "configure.ac": """AC_INIT([mixed], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AC_PROG_CXX
AC_PROG_RANLIB
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
""",
    "Makefile.am": """noinst_LIBRARIES = libhalf.a
libhalf_a_SOURCES = half.c
bin_PROGRAMS = mixed
mixed_SOURCES = main.cc
mixed_LDADD = libhalf.a
"""}
BUILDS = {
    "cmake": "cmake -S . -B out && cmake --build out",
    "meson": "meson setup out && meson compile -C out",
    "autoreconf": "autoreconf -i && mkdir out && cd out && ../configure && make"}


class CxxTest(Features, TineTest):
    SUFFIX, BUG, CLASSIFY = ".cc", "uncaught-exception", "shop::classify"
    PATHS = """#include <stdexcept>
#include <tine.h>
#include <vector>
namespace shop {
void classify(const std::vector<int> &sizes) {
  int code = 0;
  for (int size : sizes)
    if (size < 10) code = code * 3;
    else if (size < 20) code = code * 3 + 1;
    else code = code * 3 + 2;
  if (code == 11) throw std::domain_error("eleven"); // the bug
}
}
int main() { shop::classify({tine_int("a"), tine_int("b"), tine_int("c")}); }
"""
    FUZZ_TARGET = """#include <cstdint>
#include <cstdlib>
#include <string>
static uint64_t hash(const std::string &text) {
  uint64_t sum = 0xcbf29ce484222325;
  for (unsigned char byte : text) sum = (sum ^ byte) * 0x100000001b3;
  return sum;
}
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (hash({data, data + size}) == %s) std::abort();
  return 0;
}
""" % Features.SEED_HASH
    OLD = """#include <vector>
void clamp(std::vector<int> &numbers) {
  if (!numbers.empty() && numbers.back() > 100) numbers.push_back(100);
}
"""

    def test_mixed_projects_build_with_the_one_word_compilers(self):
        environment = os.environ | {"CC": str(BUILD / "tine-cc"), "CXX": str(BUILD / "tine-c++")}
        for name, text in LIBRARY.items():
            self.write(name, text)
        for tool, command in BUILDS.items():
            with self.subTest(tool):
                shutil.rmtree(self.folder / "out", ignore_errors=True)
                self.execute("sh", "-c", command, status=0, env=environment)
                self.assertRegex(self.tine("run", "out/mixed", status=1), r"main.cc:7:\d+: error")
                self.assertIn("1 confirmed", self.tine("replay"))

    def test_bitcode_from_clang_itself_runs(self):
        for level in "-O0", "-O2":
            self.execute(CLANGXX, "-g", level, "-c", "-emit-llvm", f"-I{BUILD / 'include'}",
                         self.source(self.PATHS), status=0)
            self.tine("run", "a.bc", status=1)
            self.assertEqual(self.outcome()[1], [(self.BUG, self.line_of_bug())])

    def drive(self, function, status=0):
        return self.tine("run", self.source(FUNCTIONS), "-std=c++20", "--function", function,
                         "--max-elements=3", status=status)

    def test_exported_cases_pass_under_googletest(self):
        bodies = ""
        for function in "greet", "first", "drop_odd", "Counter::add":
            self.drive(function)
            self.assertRegex(self.tine("replay"), r"(\d+) tests: \1 as predicted")
            exported = (self.folder / "tine-last/tests.cc").read_text()
            head, cases = exported.split("\nTEST(", 1)
            bodies += "\nTEST(" + cases
        self.write("tine-last/tests.cc", head + bodies)
        command = re.search(r"^//   (c\+\+ .*)", head, re.M)[1].replace("c++", CLANGXX, 1)
        self.assertIn(f"PASSED  ] {bodies.count('TEST(')} tests",
                      self.execute("sh", "-c", command, status=0))

    def test_containers_are_shown_as_values(self):
        said = self.drive("third", status=1)
        self.assertIn('tag = "x"', said)
        self.assertRegex(said, r"items = \{.*\}")
        self.assertNotIn("_Z", said)

    def test_what_cannot_be_driven_is_named(self):
        self.assertIn("twice(double)", self.drive("twice", status=2))
        self.assertIn("map", self.drive("count", status=2))


if __name__ == "__main__":
    unittest.main()
