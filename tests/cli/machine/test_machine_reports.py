"""How a run of machine code names places, and the options that it takes."""
import json
import unittest

from binaries import MAGIC, MachineTest
from browser import VIEWS, Browser
from checksums import rewrite
from support import THREE_PATHS

DIVIDES = "return 100 / (argv[1][0] - 'x');"
ARGUMENT = ["--", "--sym-arg", "2"]
LIMITS = "cannot show overflows within one stack frame or among globals"


class Reports(MachineTest):
    def test_places_are_addresses(self) -> None:
        program = self.binary(DIVIDES)
        address = self.address(program, "idiv")
        place = f"prog+{address:#x}"
        for said in self.tine("run", program, *ARGUMENT, status=1), self.tine("show"):
            self.assertIn(f"{place}: error:", said)
            self.assertIn(f" at {place}\n", said)
            self.assertIn(f"{address:x} | idiv ", said)
            self.assertRegex(said, r"% of \d+ instructions")
            self.assertIn(f"the machine code of prog {LIMITS}", said)
        self.assertEqual(self.summary()["findings"][0]["address"], place)
        self.assertRegex(self.tine("profile"), r"prog\+0x[0-9a-f]+")

        said = self.tine("report", "tine-last")
        self.assertNotIn("lacks the text", said)
        run = self.folder / "tine-last"
        self.assertNotIn("SF:", (run / "coverage.info").read_text())
        self.assertRegex((run / "report.html").read_text(), rf'\[{address}, ?"idiv ')
        result = json.loads((run / "findings.sarif").read_text())["runs"][0]["results"][0]
        location = result["locations"][0]["physicalLocation"]
        self.assertEqual(location["artifactLocation"]["uri"], "prog")
        self.assertEqual(location["address"]["absoluteAddress"], address)
        self.assertNotIn("region", location)

        for rule, status in (place, 0), ("prog", 0), (f"prog+{address + 1:#x}", 1):
            self.tine("run", program, "--suppressions", self.write("rules", f"* {rule}\n"),
                      *ARGUMENT, status=status)

        self.binary("return puts(argv[1]);")
        self.assertNotIn(" | ", self.tine("show"))

    def test_page_shows_disassembly(self) -> None:
        program = self.binary(f"if (argc > 5) puts(argv[5]);\n{DIVIDES}")
        address = self.address(program, "idiv")
        self.tine("run", program, *ARGUMENT, status=1)
        self.tine("report", "tine-last")
        browser = Browser()
        self.addCleanup(browser.close)
        browser.open(self.folder / "tine-last/report.html")
        for view in (*VIEWS, "findings"):
            browser.click(f'a[href="#{view}"]')
        self.assertRegex(browser.texts(".line.faulty")[0], f"^{address:#x}idiv ")
        self.assertIn(f"prog+{address:#x}", browser.texts("a.place"))
        browser.click("a.place")
        self.assertIn("This instruction first ran", browser.texts(".panel")[0])
        self.assertTrue(browser.texts(".routine"))
        self.assertTrue(any("call" in text for text in browser.texts(".line.missed")))
        browser.click(".line.partial")
        self.assertRegex(browser.texts(".side")[0], "to 0x")
        self.assertEqual(browser.problems, [])

    def test_limits_are_of_the_lifted_files(self) -> None:
        source = self.program("int one(void); return one();")
        library = self.library("int one(void) { return 1; }")
        self.assertIn(f"the machine code of libown.so {LIMITS}",
                      self.tine("run", source, "--native-lib", library))
        self.assertNotIn(LIMITS, self.tine("run", self.program("return 0;")))

    def test_target(self) -> None:
        for flags in ["-O0"], ["-O2"], ["-O0", "-gdwarf-4"], ["-O2", "-no-pie"]:
            program = self.binary(MAGIC, *flags)
            call = self.address(program, "call .*puts")
            before = self.address(program, r"(?:lea +rdi,\[rip|mov +edi,0x)")
            for target in f"{call:#x}", f"prog+{before:#x}":
                said = self.tine("run", program, "--target", target, *ARGUMENT)
                test = said.partition(f"target: {target} is reached by ")[2].split()[0]
                self.assertIn("magic", self.tine("show", test))
        for target, message in [(f"{call + 1:#x}", f"starts at {call:#x}"),
                                ("0x8", "prog has no code at 0x8"),
                                ("other+0x1000", "no machine code from a file named other"),
                                ("0xzz", "MODULE+0xADDRESS")]:
            self.assertIn(message, self.tine("run", program, "--target", target, status=2))
        self.assertIn("is for machine code",
                      self.tine("run", self.program("return 0;"), "--target=0x1000", status=2))

    def test_jobs_seeds_and_resuming(self) -> None:
        program = self.binary(MAGIC)
        self.tine("run", program, "--out=first", "--tests=all", *ARGUMENT)
        paths = self.summary("first")["paths"]
        for options in ["--jobs=2"], ["--seeds=first"]:
            self.assertIn("verdict: safe", self.tine("run", program, *options, *ARGUMENT))
        self.assertIn("verdict: unknown",
                      self.tine("run", program, "--max-instructions=1", *ARGUMENT))
        self.assertIn("verdict: safe", self.tine("resume"))
        self.assertEqual(self.summary()["paths"], paths)
        self.tine("replay")

    def test_retired_options(self) -> None:
        source = self.program(THREE_PATHS)
        self.tine("run", source, "--max-instructions=1")
        retired = ["--native-tries=3", "--max-native-time=1s", "--no-sandbox"]
        rows = ", ".join(f"({row}, 'command', '{word}')" for row, word in enumerate(retired, -3))
        rewrite(self.folder / "tine-last", f"INSERT INTO setup(rowid, name, value) VALUES {rows}")
        self.assertIn("verdict: safe", self.tine("resume"))
        self.tine("run", source, "--config",
                  self.write("old", "version 1\n--native-tries 3 --no-sandbox\n"))
        self.tine("study", self.write("a.plan", f"""version 1
        measure completion
        time-limits 10s
        options {retired[0]}
        program a {source} --max-native-time 1s
        """))
        for option in retired:
            self.tine("run", source, option, status=2)


if __name__ == "__main__":
    unittest.main()
