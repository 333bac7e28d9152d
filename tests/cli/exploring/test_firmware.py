"""Firmware: its options, compilation databases for cross compilers, and its tests."""
import json
import re
import sys
import unittest
from pathlib import Path

from support import TineTest

ROOT = Path(__file__).resolve().parents[3]

MAIN = """#include <assert.h>
extern volatile int count;
int main(void) {
  while (!(*(volatile unsigned *)0x40000000 & 1)) {}
  for (;;)
    assert(count < 3);
}
"""
HANDLER = """volatile int count;
void on_receive(void) { count += *(volatile unsigned char *)0x40000004 == 'x'; }
"""


class Firmware(TineTest):
    def setUp(self) -> None:
        super().setUp()
        self.files = [self.write("main.c", MAIN), self.write("handler.c", HANDLER)]
        self.options = ["--mmio=0x40000000:8", "--interrupt=on_receive"]

    def test_a_test_shows_registers_and_interrupts_and_replays(self) -> None:
        self.tine("run", *self.files, *self.options, status=1)
        shown = self.tine("show", self.finding_test())
        self.assertEqual(shown.count("0x40000004 in on_receive = 120"), 3)
        self.assertGreaterEqual(len(re.findall(r"on_receive runs at main.c:\d in main", shown)), 3)
        self.assertIn("confirmed", self.tine("replay", self.finding_test()))

    def test_the_bound_is_an_assumption(self) -> None:
        self.tine("run", *self.files, *self.options, "--max-interrupts=2", "--require-safe")
        self.assertIn("at most 2 times", " ".join(self.summary()["assumptions"]))

    def test_a_run_goes_on_from_any_point(self) -> None:
        for limit in 40, 90, 200:
            self.tine("run", *self.files, *self.options, f"--max-instructions={limit}",
                      "--no-check=assertion")
            self.assertEqual(self.reasons(), {"max-instructions"})
            self.tine("resume", "tine-last", "--require-safe")

    def test_a_database_names_a_cross_compiler(self) -> None:
        sizes = "_Static_assert(sizeof(long) == {} && sizeof(enum {{A}}) == {} && (char)-1 > 0);"
        for command, long_size, enum_size in (
                ("ccache /opt/bin/arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mthumb-interwork "
                 "--specs=nano.specs --sysroot=/nowhere -Os", 4, 1),
                ("riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -mcmodel=medany", 4, 4),
                ("clang -target aarch64-none-elf", 8, 4)):
            with self.subTest(command):
                self.write("handler.c", HANDLER + sizes.format(long_size, enum_size))
                self.write("compile_commands.json", json.dumps(
                    [{"directory": ".", "file": name, "command": f"{command} -c {name}"}
                     for name in self.files]))
                self.tine("run", "compile_commands.json", "--interrupt=on_receive", status=1)
                self.assertEqual(self.kinds(), ["assertion"])

    def test_bad_options_are_named(self) -> None:
        for option, words in (("--mmio=0x40000000", "is not BASE:SIZE"),
                              ("--mmio=16:0", "is not BASE:SIZE"),
                              ("--interrupt=absent", "no function 'absent'"),
                              ("--interrupt=on_receive:900", "no interrupt number"),
                              ("--cflag=--target=avr", "another processor ('avr')")):
            with self.subTest(option):
                self.assertIn(words, self.tine("run", *self.files, option, status=2))

    def test_no_order_of_interrupts_is_missed(self) -> None:
        self.assertIn("5 of 5", self.execute(sys.executable, ROOT / "scripts/check-interrupts",
                                             "--count=5", status=0))


if __name__ == "__main__":
    unittest.main()
