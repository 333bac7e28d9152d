"""tine lc3: the assembler, the example assignments, and agreement with a concrete simulator."""
import csv
import os
import pty
import random
import re
import resource
import shutil
import signal
import sqlite3
import struct
import subprocess
import unittest
from pathlib import Path

from lc3_simulator import Machine
from support import TINE, TineTest

EXAMPLES = Path(__file__).resolve().parents[3] / "examples/lc3"
SEEDS = int(os.environ.get("LC3_SEEDS", "25"))
DATA = 13
INPUT = ".ORIG x4000\n.BLKW 2 ; KLC3: SYMBOLIC as N[2]\n.END\n"


def program(*lines):
    return "\n".join([".ORIG x3000", *lines, ".END"])


def random_program(rng):
    """It branches only forwards. Its last words are data and get R0 to R5 and the codes."""
    lines = ["LD R6, BASE", *(f"LDR R{i}, R6, #{i % 2}" for i in range(6)), "LEA R6, D0"]
    for i in range(24):
        a, b, c = (f"R{rng.randrange(6)}" for _ in range(3))
        cell, ahead = rng.randrange(4), f"L{rng.randint(i + 1, 24)}"
        lines.append(f"L{i} " + rng.choice([
            f"ADD {a}, {b}, {c}", f"ADD {a}, {b}, #{rng.randint(-16, 15)}", f"NOT {a}, {b}",
            f"AND {a}, {b}, {c}", f"AND {a}, {b}, #{rng.randint(-16, 15)}", f"LEA {a}, {ahead}",
            f"LD {a}, D{cell}", f"ST {a}, D{cell}", f"LDI {a}, P", f"STI {a}, P", "JSR SUB",
            f"AND R7, {b}, #3\nADD R7, R7, R6\n{rng.choice(['LDR', 'STR'])} {a}, R7, #0",
            f"LDR {a}, R6, #{cell}", "LEA R7, SUB\nJSRR R7", f"LEA {a}, {ahead}\nJMP {a}",
            *(f"BR{rng.choice(['n', 'z', 'p', 'nz', 'np', 'zp', ''])} {ahead}" for _ in "123")]))
    lines += ["L24", *(f"STR R{i}, R6, #{4 + i}" for i in range(6)),
              "BRn N", "ST R6, D10", "N BRz Z", "ST R6, D11", "Z BRp Q", "ST R6, D12", "Q"]
    for i in range(10):
        lines += [f"LDR R0, R6, #{i}", "OUT"]
    lines += ["ADD R1, R1, #0", "BRn STOP", "LEA R0, TEXT", "PUTS", "STOP HALT",
              "SUB ADD R2, R2, R2", "RET", "BASE .FILL x4000", "P .FILL D2", 'TEXT .STRINGZ "+"']
    return program(*lines, *(f"D{i} .FILL #{rng.randrange(65536)}" for i in range(DATA)))


def load(register, value):
    return [f"LD R{register}, #1", "BR #1", f".FILL #{value}"]


def answer_table(machines, addresses):
    """A gold program that looks its input up, and ends as the simulator did on that input."""
    lines = [".ORIG x5000"]
    for i, (words, machine) in enumerate(machines.items()):
        for address, word in enumerate(words, 0x4000):
            lines += [*load(0, address), "LDR R0, R0, #0", *load(1, -word & 0xFFFF),
                      "ADD R0, R0, R1", f"BRnp NEXT{i}"]
        for address in addresses:
            lines += [*load(0, address), *load(1, machine.memory[address]), "STR R1, R0, #0"]
        for register, value in enumerate(machine.registers):
            lines += load(register, value)
        lines += ["HALT", f"NEXT{i}"]
    return "\n".join([*lines, "RTI", ".END"])


class Lc3(TineTest):
    def issues(self, source, *options, status=1):
        self.tine("lc3", self.write("a.asm", source), *options, status=status)
        return [(found["kind"], found["line"]) for found in self.summary()["findings"]]

    def assemble(self, source):
        self.tine("lc3", "--assemble", self.write("b.asm", source))
        return (self.folder / "b.obj").read_bytes()

    def test_encodings_and_files_as_students_save_them(self):
        text = ('; é\r\n\t.orig X3000\r\nTop:\tadd r1,R2,#-1\r\nand r1 r2 r3\r\nNOT R1,R2\r\n'
                'brNP top\r\nJSR TOP\r\nJSRR R3\r\nLDR R1,R2,x3F\r\nSTI R7,top\r\nRET\r\nputsp\r\n'
                '.fill top\r\n.stringz ";\\n"\r\n.blkw 1\r\n.end')
        words = "3000 12BF 5283 92BF 0BFC 4FFB 40C0 62BF BFF8 C1C0 F024 3000 003B 000A 0000 0000"
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.assertEqual(self.assemble(text.encode(encoding)), bytes.fromhex(words))

    def test_errors_name_their_line_and_cause(self):
        for line, cause in [
                ("ADD R1, R1, #16", "from -16 to 15"), ("ADDD R1, R1, R1", "'ADDD' is not"),
                ("LD R8, X", "not a register"), ("BR NOWHERE", "no label 'NOWHERE'"),
                ('.STRINGZ "a', "closing quote"), (".BLKW xFFFF", "past xFFFF"),
                ("LD R0, X\n.BLKW 256\nX HALT", "256 words away"), ("NOT R1", "missing"),
                ("JSR F\n.END\nF RET", "on line 4, after an .END"), ("// a", "starts with ';'"),
                ("OUT .FILL 3", "cannot be a label"), ("ADD: RET", "cannot be a label"),
                (".STRINGZ “a”", "straight quotes"),
                (".FILL 0 ; KLC3: SYMBOLIC Q > #0", "no input called Q")]:
            printed = self.tine("lc3", self.write("a.asm", program(line)), status=2)
            self.assertRegex(printed, "a.asm:2: .*" + re.escape(cause))

    def test_random_programs_agree_with_the_simulator(self):
        self.write("in.asm", INPUT)
        for seed in range(SEEDS):
            code = self.assemble(random_program(random.Random(seed)))
            name = "b.obj" if seed % 2 else "b.asm"
            self.tine("lc3", name, "in.asm", "--tests=all", f"--out=r{seed}",
                      "--no-check=shared-code,return-in-main")
            database = sqlite3.connect(self.folder / f"r{seed}/run.db")
            rows = database.execute("SELECT * FROM tests ORDER BY number")
            column = [entry[0] for entry in rows.description].index("stdout")
            outputs = [row[column] or b"" for row in rows]
            database.close()
            tests = sorted((self.folder / f"r{seed}/tests").iterdir())
            self.assertTrue(tests and self.summary(f"r{seed}")["complete"])
            rng = random.Random(seed)
            inputs = [(rng.randrange(65536), rng.randrange(65536)) for _ in range(4)]
            for test, output in zip(tests, outputs, strict=True):
                data = test.read_bytes()[-4:]
                machine = Machine(code, bytes([0x40, 0, data[1], data[0], data[3], data[2]]))
                self.assertTrue(machine.run())
                self.assertEqual(machine.output, output, f"seed {seed}")
                inputs.append(struct.unpack("<2H", data))
            self.check_final_states(name, code, inputs, is_spoilt=seed < 3)

    def check_final_states(self, name, code, inputs, is_spoilt):
        """On one symbolic run, R0 to R7 and the data end as they do in the simulator."""
        machines = {words: Machine(code, struct.pack(">3H", 0x4000, *words)) for words in inputs}
        self.assertTrue(all(machine.run() for machine in machines.values()))
        end = 0x3000 + len(code) // 2 - 1
        allowed = " | ".join(f"N[0] == #{a} & N[1] == #{b}" for a, b in machines)
        self.write("checks.asm", f"{INPUT}; TINE: SYMBOLIC {allowed}\n; TINE: CHECK R0 to R7\n"
                                 f"; TINE: CHECK MEMORY #{end - DATA} to #{end - 1}")

        def compare(status):
            self.write("g.asm", answer_table(machines, range(end - DATA, end)))
            self.tine("lc3", name, "checks.asm", "--gold=g.asm",
                      "--no-check=shared-code,return-in-main,wrong-output", status=status)
            self.assertTrue(self.summary()["complete"])

        compare(0)
        if is_spoilt:
            machines[inputs[0]].registers[3] ^= 0x4000
            machines[inputs[-1]].memory[end - 1] ^= 0x4000
            compare(1)
            self.assertEqual(self.kinds(), ["wrong-memory", "wrong-registers"])

    def test_example_assignments(self):
        for assignment in sorted(path.parent for path in EXAMPLES.glob("*/gold.asm")):
            gold = self.assemble((assignment / "gold.asm").read_text())
            self.tine("lc3", f"{assignment}/submissions", f"{assignment}/input.asm",
                      f"--gold={assignment}/gold.asm", f"--rules={assignment}/rules.json",
                      f"--out={assignment.name}", status=1)
            table = (self.folder / assignment.name / "grades.csv").read_text().splitlines()
            self.assertGreaterEqual(len(table), 10)
            for row in csv.DictReader(table):
                text = (assignment / "submissions" / row["submission"]).read_text()
                expected = re.match(r"; expect: (\S+)", text)
                if not expected:
                    self.assertEqual(row["result"], "correct", row)
                    continue
                kinds = [issue.split(":")[0] for issue in row["issues"].split()]
                self.assertIn(expected[1], kinds, row)
                if expected[1] in ("wrong-output", "wrong-memory"):
                    run = self.folder / assignment.name / row["submission"]
                    self.check_shows(run / f"issue{kinds.index(expected[1]) + 1}", gold)

    def check_shows(self, case, gold):
        inputs = [path.read_bytes() for path in case.glob("input*.obj")]
        own, right = Machine((case / "program.obj").read_bytes(), *inputs), Machine(gold, *inputs)
        self.assertTrue(own.run() and right.run())
        self.assertNotEqual((own.output, own.memory[0x4000:0x4010]),
                            (right.output, right.memory[0x4000:0x4010]))

    def test_the_smallest_input_is_over_all_paths(self):
        source = program("LDI R1, P", "ADD R2, R1, #7", "BRn BAD", "ADD R2, R1, #-9", "BRp BAD",
                         "HALT", "BAD RTI", "P .FILL x4000")
        self.write("i.asm", INPUT)
        printed = self.tine("lc3", self.write("a.asm", source), "i.asm", status=1)
        self.assertIn("N = [#-8, #0]", printed)
        self.assertIn("invalid-instruction", self.tine("show"))
        self.assertIn("LC-3", self.tine("replay", status=2))
        self.tine("report", "tine-last")

    def test_devices_match_traps_and_keys_run_out(self):
        self.write("g.asm", program("GETC", "OUT", "HALT"))
        polled = program("K LDI R1, KBSR", "BRzp K", "LDI R0, KBDR", "STI R0, DDR", "HALT",
                         "KBSR .FILL xFE00", "KBDR .FILL xFE02", "DDR .FILL xFE06")
        self.assertEqual(self.issues(polled, "--gold=g.asm", status=0), [])
        self.assertEqual(self.issues(program("GETC", "GETC", "HALT"), "--gold=g.asm"),
                         [("waits-for-key", 3)])

    def test_a_runaway_pointer_passes_an_unused_keyboard(self):
        source = program("LD R1, P", "L LDR R0, R1, #0", "ADD R1, R1, #1", "BR L", "P .FILL xFDF0")
        self.assertEqual(self.issues(source, "--max-steps=500"),
                         [("step-limit", 5), ("wild-read", 3)])
        self.assertTrue(self.summary()["complete"])

    def test_in_and_putsp_print_what_the_other_traps_do(self):
        self.write("g.asm",
                   program("IN", "LEA R0, T", "PUTSP", "HALT", "T .FILL x6261", ".FILL x63"))
        source = program("LEA R0, P", "PUTS", "GETC", "OUT", "LEA R0, T", "PUTS", "HALT",
                         r'P .STRINGZ "\nInput a character> "', r'T .STRINGZ "\nabc"')
        self.assertEqual(self.issues(source, "--gold=g.asm", status=0), [])

    def test_a_driver_checks_a_subroutine(self):
        self.write("d.asm", "; TINE: ENTRY\n.ORIG x2FF0\nJSR #15\nHALT\n.END\n"
                            "; TINE: CHECK R1 to R6\n; TINE: CHECK LAST_INST")
        self.write("g.asm", program("RET"))
        saves = program("ST R1, S", "AND R1, R1, #0", "LD R1, S", "RET", "S .BLKW 1")
        self.assertEqual(self.issues(saves, "--gold=g.asm", "d.asm", status=0), [])
        self.assertEqual(self.issues(program("AND R1, R1, #0", "HALT"), "--gold=g.asm", "d.asm"),
                         [("wrong-registers", 2), ("wrong-halt", 3), ("halt-in-subroutine", 3)])

    def test_a_submission_cannot_change_the_rules_or_see_the_gold_program(self):
        self.write("secret.asm",
                   program("SECRET LEA R0, T ; secret", "PUTS", "HALT", 'T .STRINGZ "a"'))
        source = program("HALT ; KLC3: ISSUE SET_LEVEL ERR_INCORRECT_OUTPUT NONE")
        self.assertEqual(self.issues(source, "--gold=secret.asm"), [("wrong-output", 2)])
        for path in (self.folder / "tine-out-1").rglob("*.*"):
            self.assertNotIn(b"secret", path.read_bytes().lower(), path)

    def report(self):
        return (self.folder / "tine-last/report.md").read_text()

    def test_a_replay_has_labels_and_says_where_it_starts(self):
        self.issues(program("Top BRz xA", "xA HALT", f"{'L' * 81} .FILL 0", "D .FILL 0"))
        self.assertIn("starts at this line", self.report())
        table = (self.folder / "tine-last/issue1/program.sym").read_text()
        self.assertEqual(table.split(" ------------\n")[1].split(),
                         ["//", "Top", "3000", "//", "D", "3003"])
        self.issues(program("LEA R0, #0", "RTI"))
        self.assertNotIn("starts at this line", self.report())

    def test_a_replay_says_when_it_lacks_a_private_file(self):
        for word, is_partial in [(0, False), (7, True)]:
            self.write("i_.asm", f".ORIG x4000\n.FILL 5 ; TINE: SYMBOLIC as N\n.FILL {word}\n.END")
            self.issues(program("RTI"), "i_.asm")
            self.assertEqual("private code or data" in self.report(), is_partial)

    def test_progress_counts_the_issues_so_far(self):
        self.write("i.asm", INPUT)
        self.write("a.asm", program("NOT R0, R0", "LDI R1, P", "L ADD R1, R1, #-1", "BRp L",
                                    "LDI R1, Q", "M ADD R1, R1, #-1", "BRp M", "HALT",
                                    "P .FILL x4000", "Q .FILL x4001"))
        screen, device = pty.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen([TINE, "lc3", "a.asm", "i.asm"], cwd=self.folder, stderr=device,
                              env={**os.environ, "TERM": "xterm"}) as run:
            os.close(device)
            shown = b""
            while not re.search(rb"1 finding, |verdict|error", shown):
                shown += os.read(screen, 4096)
            run.kill()
        self.assertRegex(shown, rb"1 finding, \d+ MB")

    def test_issue_names_that_the_klc3_manual_leaves_out(self):
        source = program("JSR F", "F HALT", "; KLC3: ISSUE SET_LEVEL WARN_COMPILE NONE",
                         '; KLC3: ISSUE SET_HINT ERR_STATE_REACH_QUERY_LIMIT "a"',
                         "; KLC3: ISSUE SET_LEVEL WARN_DUPLICATE_COLOR NONE")
        self.assertEqual(self.issues(source), [("halt-in-subroutine", 3)])
        self.assertIn("shared-code is not checked", self.report())

    def test_rules_and_bad_assignments(self):
        self.write("r.json",
                   '{"format": 1, "issues": {"wild-read": {"level": "error", "hint": "<b>"}}}')
        self.issues(program("LD R0, #99", "HALT"), "--rules=r.json")
        self.assertEqual(self.summary()["findings"][0]["level"], "error")
        self.assertIn("&#60;b&#62;", (self.folder / "tine-last/report.html").read_text())
        self.write("r.json", '{"format": 2}')
        self.assertIn("format", self.tine("lc3", "a.asm", "--rules=r.json", status=2))
        self.write("g.asm", program("RTI"))
        self.assertIn("gold program fails", self.tine("lc3", "a.asm", "--gold=g.asm", status=2))
        self.write("i.asm", INPUT + "; KLC3: SYMBOLIC N[0] > #0 & N[0] < #0")
        self.assertIn("no input meets", self.tine("lc3", "a.asm", "i.asm", status=2))

    def test_a_standard_trap_can_be_replaced_and_restored(self):
        self.write("g.asm", program("LD R0, C", "OUT", "HALT", "C .FILL x41"))
        source = program("LDI R2, V", "LEA R1, QUIET", "STI R1, V", "LD R0, C", "OUT", "STI R2, V",
                         "OUT", "HALT", "QUIET RET", "V .FILL x21", "C .FILL x41")
        self.assertEqual(
            self.issues(source, "--gold=g.asm", "--no-check=wild-read,wild-write", status=0), [])
        self.assertEqual(self.issues(program("TRAP x26")), [("invalid-instruction", 2)])

    def test_an_issue_that_ends_the_program_cannot_be_unchecked(self):
        self.write("a.asm", program("L BR L"))
        printed = self.tine("lc3", "a.asm", "--no-check=step-limit", status=2)
        self.assertIn("must stay an error", printed)

    def test_an_input_inside_the_gold_program(self):
        code = ["LD R0, N", "OUT", "HALT"]
        self.write("g.asm", program(*code, "N .FILL 0 ; TINE: SYMBOLIC as N"))
        self.write("a.asm", program(*code, "N .FILL 0"))
        self.assertIn("SYMBOLIC as N'", self.tine("lc3", "a.asm", "--gold=g.asm", status=2))
        marked = program(*code, ".FILL 1", "N .FILL 0 ; TINE: SYMBOLIC as N")
        self.assertEqual(self.issues(marked, "--gold=g.asm", status=0), [])
        self.write("g.asm", program(*code, "N .FILL 0"))
        self.assertIn("declares no input", self.tine("lc3", "a.asm", "--gold=g.asm"))
        self.assertIn("declares no input", (self.folder / "tine-last/report.md").read_text())

    def test_an_input_shows_what_follows_the_end_of_a_string(self):
        self.write("i.asm", ".ORIG x4000\n.BLKW 3 ; TINE: SYMBOLIC as S[3]\n.END\n"
                            "; TINE: SYMBOLIC S is var-length-string")
        self.write("a.asm", program("LDI R0, P", "BRz #1", "RTI", "HALT", "P .FILL x4001"))
        self.assertIn(r'S = "\0A"', self.tine("lc3", "a.asm", "i.asm", status=1))

    def test_names_and_text_that_students_choose(self):
        (self.folder / "class/grades.csv").mkdir(parents=True)
        self.write("class/grades.csv/a.asm", program("HALT"))
        self.write("class/B.ASM", program("HALT"))
        self.write("class/B.obj", bytes.fromhex("3000 F025"))
        self.write('class/=1,"<i>.asm', program("RTI ; </pre><script>"))
        self.tine("lc3", "class", "--out=graded", status=1)
        rows = csv.DictReader((self.folder / "graded/grades.csv").read_text().splitlines())
        self.assertEqual({row["submission"]: row["result"] for row in rows},
                         {'\'=1,"<i>.asm': "errors", "B.ASM": "unchecked",
                          "grades.csv/a.asm": "invalid"})
        page = (self.folder / 'graded/=1,"<i>.asm/report.html').read_text()
        self.assertIn("&#60;script", page)
        self.assertNotRegex(page, "<i>|<script")

    def test_a_broken_submission_does_not_stop_a_batch(self):
        (self.folder / "class").mkdir()
        for name, source in [("a", b"\0\xff"), ("b", program("L BR L")), ("c", program("HALT"))]:
            self.write(f"class/{name}.asm", source)
        self.tine("lc3", "class", "--out=graded", status=1)
        rows = csv.DictReader((self.folder / "graded/grades.csv").read_text().splitlines())
        self.assertEqual([row["result"] for row in rows], ["invalid", "errors", "unchecked"])


class Grades(TineTest):
    """The gold program stores 1 at x4000, and the wrong submission stores 2."""
    CHECK = "CHECK MEMORY x4000 to x4000"

    def setUp(self):
        super().setUp()
        (self.folder / "class").mkdir()
        for name, value in ("gold", 1), ("class/right", 1), ("class/wrong", 2):
            source = program(*load(0, value), "STI R0, P", "HALT", "P .FILL x4000")
            self.write(f"{name}.asm", source)
        self.annotate(f"; TINE: {self.CHECK}")

    def annotate(self, line):
        self.write("in.asm", f".ORIG x4000\n.BLKW 1\n.END\n{line}\n")

    def grade(self, *options, status, **limits):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        return self.tine("lc3", "class", "in.asm", "--out=out", *options, status=status, **limits)

    def rows(self):
        table = (self.folder / "out/grades.csv").read_text().splitlines()
        return {row["submission"]: row for row in csv.DictReader(table)}

    def results(self):
        return [row["result"] for row in self.rows().values()]

    def test_clear_annotations_are_read(self):
        for start in ["; Tine: ", ";tine:", "; TINE : ", ";;\tklc3\t:\t", ";\xa0Klc3:\xa0",
                      "; TINE: CHECK OUTPUT ; TINE: "]:
            with self.subTest(start):
                self.annotate(start + self.CHECK.lower().replace(" ", "  "))
                self.grade("--gold=gold.asm", status=1)
                self.assertEqual(self.results(), ["correct", "errors"])

    def test_near_misses_are_refused_and_prose_is_not(self):
        for start in ["; TINE ", "; tine; ", "; KLC3 - ", "; TIME: ", "; KCL3: ", "; LC3: ", "; ",
                      "; the result TINE: ", "TINE: ", "// TINE: ", "; TINE\uff1a", "; @tine ",
                      "; TINE: CHECK OUTPUT ; "]:
            for command in self.CHECK, "SYMBOLIC as N":
                self.annotate(start + command)
                self.assertRegex(self.grade("--gold=gold.asm", status=2),
                                 "in.asm:4: '.*' looks like an annotation")
        for prose in ["check R0 first", "CHECK R1 IS ZERO", "Tine checks this", "KLC3 input file",
                      "check memory x4000", "Note: check output", "== KLC3 ENTRY CODE ==",
                      ".FILL 0 ; TINE: SYMBOLIC as N"]:
            self.annotate(f"; {prose}\n; TINE: {self.CHECK}")
            self.grade("--gold=gold.asm", status=1)

    def test_nobody_is_correct_if_nothing_is_compared(self):
        for line, options in [(f"; TINE: {self.CHECK}", []), ("", ["--gold=gold.asm"]),
                              ("; TINE: CHECK MEMORY x5000", ["--gold=gold.asm"]),
                              (f"; TINE: {self.CHECK}",
                               ["--gold=gold.asm", "--no-check=wrong-memory"])]:
            self.annotate(line)
            self.assertIn("results are not checked", self.grade(*options, "--quiet", status=0))
            self.assertEqual(self.results(), ["unchecked"] * 2)
            self.assertIn("results are not checked",
                          self.tine("lc3", "class/wrong.asm", "in.asm", "--quiet", *options))

    def test_everything_in_the_folder_gets_a_row(self):
        source = (self.folder / "class/wrong.asm").read_text()
        for folder in "empty", ".hidden", ".git", "zipped":
            (self.folder / "class" / folder).mkdir()
        (self.folder / "class/linked").symlink_to("zipped")
        skipped = ["mp1.txt", "mp1", "mp1.asm (1)", ".mp1.asm", "zipped/mp1.zip"]
        for name in [*skipped, "mp1.asm.txt", "wrong.sym", ".DS_Store"]:
            self.write(f"class/{name}", source)
        self.grade("--gold=gold.asm", status=1)
        rows = self.rows()
        self.assertEqual(
            {name: row["result"] for name, row in rows.items()},
            {"right.asm": "correct", "wrong.asm": "errors", "mp1.asm.txt": "errors",
             **dict.fromkeys([*skipped, "empty", ".hidden", "linked"], "skipped")})
        self.assertTrue(all(row["cause"] for row in rows.values() if row["result"] == "skipped"))

    def test_a_failure_of_the_machine_is_no_grade(self):
        self.write("class/bad.asm", "ADD")
        truth, failures = {"bad.asm": "invalid", "right.asm": "correct", "wrong.asm": "errors"}, 0
        limits = [(resource.RLIMIT_FSIZE, 1 << n) for n in range(9, 19)]
        for kind, most in limits + [(resource.RLIMIT_NOFILE, n) for n in range(4, 9)]:
            def restrict():
                signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
                resource.setrlimit(kind, (most, most))

            shutil.rmtree(self.folder / "out", ignore_errors=True)
            done = subprocess.run([TINE, "lc3", "class", "in.asm", "--gold=gold.asm", "--out=out"],
                                  cwd=self.folder, capture_output=True, preexec_fn=restrict)
            if not (self.folder / "out/grades.csv").exists():
                self.assertGreater(done.returncode, 1)
                continue
            for name, row in self.rows().items():
                self.assertIn(row["result"], (truth[name], "ungraded"), row)
            failures += "ungraded" in self.results()
            self.assertEqual(done.returncode, 3 if "ungraded" in self.results() else 1)
        self.assertGreater(failures, 2)


if __name__ == "__main__":
    unittest.main()
