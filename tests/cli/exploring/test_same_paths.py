"""Each back end, and each technique switched off, follows the same paths through small workloads.

A path is named by a hash of the blocks that it runs, which the program itself computes and prints.
"""
import re
import shutil
import sqlite3
import unittest
from contextlib import closing
from pathlib import Path

from support import TineTest

ROOT = Path(__file__).resolve().parents[3]
TECHNIQUES = re.findall(r'X\(\w+, "([a-z-]+)", true', (ROOT / "src/base/techniques.h").read_text())
SEARCHING_STAGES = ("order-graph,local-search,enumeration,model-cache,"
                    "integers,diagrams,bit-slicing,congruence")

# What makes each workload small.
SMALLER = {
    "base64": {"text[8]": "text[4]"},
    "calendar": {"year >= 2200": "year >= 1805", "365u": "59u"},
    "concrete": {"1000000": "100", "DIM 96": "DIM 3", "fib(27)": "fib(5)"},
    "forks": {"in[18]": "in[5]"},
    "glob": {"pattern[7], text[5]": "pattern[4], text[3]", "[6] = text[4]": "[3] = text[2]"},
    "lexer": {"text[8]": "text[4]", "text[7]": "text[3]"},
    "maze": {"ROWS 3": "ROWS 2"},
    "sort": {"N 7": "N 4"},
    "tree": {"keys[6]": "keys[3]", "i < 6": "i < 3"},
}

TRACER = """#include <stdio.h>
static unsigned long hash;
void trace(unsigned block) { hash = (hash + block) * 0x9E3779B97F4A7C15; hash ^= hash >> 32; }
__attribute__((destructor)) static void print_hash(void) { printf("%lx", hash); }
"""


class SamePaths(TineTest):
    def traced(self, name: str) -> list[str]:
        text = (ROOT / f"bench/workloads/{name}.c").read_text()
        for large, small in SMALLER[name].items():
            self.assertIn(large, text)
            text = text.replace(large, small)
        self.clang("-g0", "-S", "-emit-llvm", self.write(f"{name}.c", text))
        code = re.sub(r"^(?=  (br|ret|switch) )",
                      lambda end: f"  call void @trace(i32 {end.start()})\n",
                      (self.folder / f"{name}.ll").read_text(), flags=re.M)
        if not (self.folder / "tracer.bc").exists():
            self.clang("-c", "-emit-llvm", self.write("tracer.c", TRACER))
        return [self.write(f"{name}.ll", code + "declare void @trace(i32)\n"), "tracer.bc"]

    def paths(self, *arguments: str) -> set[bytes]:
        self.tine("run", "--exact", "--tests=all", "--require-safe", *arguments)
        self.assertEqual(self.summary()["solver"]["wrong_models"], 0)
        with closing(sqlite3.connect(self.folder / "tine-last/run.db")) as database:
            return {output for output, in database.execute("SELECT stdout FROM tests")}

    def check_backend(self, backend: str, counter: str) -> None:
        if counter == "process_queries" and not shutil.which(backend):
            self.skipTest(f"{backend} is not on PATH")
        asked = 0
        for name in SMALLER:
            inputs = self.traced(name)
            self.assertEqual(self.paths(*inputs), self.paths(
                *inputs, "--solver", backend, "--disable", SEARCHING_STAGES), name)
            asked += self.summary()["solver"][counter]
            self.assertEqual(self.summary()["solver"]["process_failures"], 0)
        self.assertGreater(asked, 50)

    def test_each_technique_off(self) -> None:
        self.assertIn("index-fork", TECHNIQUES)
        for name in SMALLER:
            inputs = self.traced(name)
            expected = self.paths(*inputs)
            self.assertGreater(len(expected), 1, name)
            for off in (*TECHNIQUES, ",".join(TECHNIQUES)):
                self.assertEqual(self.paths(*inputs, "--disable", off), expected, (name, off))

    def test_sat(self) -> None:
        self.check_backend("sat", "sat_queries")

    def test_z3(self) -> None:
        self.check_backend("z3", "z3_queries")

    def test_cvc5(self) -> None:
        self.check_backend("cvc5", "process_queries")

    def test_boolector(self) -> None:
        self.check_backend("boolector", "process_queries")

    def test_stp(self) -> None:
        self.check_backend("stp", "process_queries")

    def test_bitwuzla(self) -> None:
        self.check_backend("bitwuzla", "process_queries")


if __name__ == "__main__":
    unittest.main(verbosity=2)
