"""Odd encodings and paths give the results of clean ones, and printed commands can be pasted."""
import csv
import json
import os
import re
import shlex
import unittest
from typing import Any

from support import TINE, TineTest

SOURCE = """#include <tine.h>
// caf\xe9
int main(void) {
  int x = tine_range(0, 10, "x");
  if (x == 3) return 1;
  return 100 / \\
    (x - 7);
}
"""
ENCODINGS = {"crlf.c": SOURCE.replace("\n", "\r\n").encode(),
             "marked.c": SOURCE.encode("utf-8-sig"), "latin.c": SOURCE.encode("latin-1")}
# If a shell read it, it would leave a file.
ODD = "-a b'c\"d$(touch ran)`touch ran`;\\%s*é日本"


class OddFiles(TineTest):
    def tearDown(self) -> None:
        self.assertEqual(list(self.folder.rglob("ran")), [])

    def outcome(self, run: str) -> Any:
        summary = self.summary(run)
        return ([(it["kind"], it["line"], it["column"]) for it in summary["findings"]],
                summary["paths"], summary["complete"], summary["coverage"])

    def paste(self, said: str, label: str, status: int = 0) -> str:
        [command] = re.findall(f"{label}: (tine .*)", said)
        path = f"{os.path.dirname(TINE)}:{os.environ['PATH']}"
        return self.execute("bash", "-c", command, status=status, env={**os.environ, "PATH": path})

    def results(self, source: str, run: str) -> Any:
        said = self.tine("run", f"./{source}", f"--out={run}", status=1)
        self.assertIn("  return 100 / \\\n", said)
        self.assertIn(": confirmed: ", self.paste(said, "replay"))
        self.assertIn("  return 100 / \\\n", self.tine("show", "--", run))
        self.assertNotIn("warning", self.tine("report", "--", run))
        lcov = (self.folder / run / "coverage.info").read_bytes()
        sarif = json.loads((self.folder / run / "findings.sarif").read_text(encoding="utf-8"))
        region = sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"]
        return self.outcome(run), re.sub(b"SF:.*", b"", lcov), region

    def compared(self, source: str) -> Any:
        self.tine("diff", self.write("old.c", SOURCE.replace("return 1;", "return 2;")), source,
                  status=1)
        self.assertIn("difference", self.kinds())
        return self.outcome("tine-last")

    def test_encodings(self) -> None:
        clean = self.results(self.write("a.c", SOURCE), "clean")
        for name, contents in ENCODINGS.items():
            with self.subTest(name):
                self.assertEqual(self.results(self.write(name, contents), f"{name}.run"), clean)
                self.assertEqual(self.compared(name), self.compared("a.c"))

    def test_paths(self) -> None:
        clean = self.results(self.write("a.c", SOURCE), "clean")
        self.folder = self.folder / ODD
        self.folder.mkdir()
        for name in (ODD, os.fsdecode(b"caf\xe9\t")):
            self.assertEqual(self.results(self.write(f"{name}.c", SOURCE), name), clean)

    def test_a_dash_in_a_compilation_database(self) -> None:
        entry = {"directory": str(self.folder), "file": self.write("-b.c", SOURCE),
                 "arguments": ["cc", "-c", "./-b.c"]}
        self.tine("run", self.write("compile_commands.json", json.dumps([entry])), status=1)

    def test_a_source_is_no_response_file(self) -> None:
        self.write("a.c", "--version")
        self.tine("run", self.write("@a.c", SOURCE), status=1)

    def test_marks_in_other_inputs(self) -> None:
        self.clang("-S", "-emit-llvm", self.write("a.c", SOURCE))
        database = [{"directory": str(self.folder), "file": "a.c", "command": "cc -c a.c"}]
        for name, text in (("b.ll", (self.folder / "a.ll").read_text()),
                           ("compile_commands.json", json.dumps(database))):
            self.tine("run", self.write(name, text.encode("utf-8-sig")), status=1)

    def test_a_colon_in_a_host_folder(self) -> None:
        (self.folder / "a:b").mkdir()
        self.write("a:b/data", "")
        reads = self.program('if (!fopen(argv[1], "r")) abort(); return 0;')
        self.tine("run", reads, "--host-folder=a:b", "--", str(self.folder / "a:b/data"))

    def test_output_goes_through_links_and_pipes(self) -> None:
        self.tine("run", self.write("a.c", SOURCE), status=1)
        (self.folder / "link").symlink_to("target")
        self.tine("profile", "--folded=link")
        self.tine("profile")
        self.assertEqual((self.folder / "target").read_text(),
                         (self.folder / "tine-last/profile.folded").read_text())
        os.mkfifo(self.folder / "pipe")
        reader = os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.tine("replay", "--json=pipe")
        self.assertEqual(json.loads(os.read(reader, 1 << 16))["tests"], self.summary()["tests"])

    def test_cc(self) -> None:
        self.tine("cc", "-c", self.write(f"./{ODD}.c", ENCODINGS["crlf.c"]))
        self.tine("cc", f"./{ODD}.o", "-Wl,--wrap=puts", "-o", ODD)
        self.tine("run", f"./{ODD}", status=1)
        self.assertEqual(self.kinds(), ["division-by-zero"])
        self.assertIn(": confirmed: ", self.tine("replay", f"--native={ODD}"))

    def test_a_relative_scratch_folder(self) -> None:
        self.tine("run", self.write("a.c", SOURCE), status=1)
        self.folder /= "below"
        (self.folder / "scratch").mkdir(parents=True)
        self.assertIn(": confirmed: ", self.tine("replay", "../tine-last",
                                                 env={**os.environ, "TMPDIR": "scratch"}))

    def test_exported_tests_build(self) -> None:
        source = self.write(f"./{ODD}.c", "int f(int x) { return x > 3; }\n")
        self.tine("run", source, "--function=f", f"--out={ODD}")
        [command] = re.findall("//   (cc .*) &&", (self.folder / ODD / "tests.c").read_text())
        self.execute("bash", "-c", command, status=0)

    def test_the_debugger(self) -> None:
        self.tine("run", self.write("a.c", SOURCE), status=1)
        scratch = ODD.replace("%", "")  # which clang cannot have in TMPDIR
        (self.folder / scratch).mkdir()
        stand_in = self.write("gdb", '#!/bin/sh\nprintf "%s\\n" "$@"\n')  # so nothing is run
        (self.folder / stand_in).chmod(0o755)
        said = self.tine("replay", self.finding_test(), "--gdb", "--no-sandbox", env={
            **os.environ, "TMPDIR": scratch, "PATH": f"{self.folder}:{os.environ['PATH']}"})
        [wrapper] = re.findall("set exec-wrapper (.*)", said)
        runner, _ = shlex.split(wrapper)
        self.assertTrue(runner.startswith(f"{self.folder}/{scratch}/"), runner)

    def test_resume_split_and_diff(self) -> None:
        source = self.write(f"./{ODD}.c", ENCODINGS["marked.c"])
        self.tine("run", source, "--out=whole", status=1)
        said = self.tine("run", source, f"--out={ODD}", "--max-instructions=1")
        self.paste(said, "to go on", status=1)
        self.assertEqual(self.outcome(ODD), self.outcome("whole"))
        said = self.tine("split", source, f"--out={ODD}2", "--shards=1", "--queue=1")
        self.paste(said.replace("shards/N", "shards/1"), "from 1 to 1", status=1)
        self.paste(said, "and then", status=1)
        self.assertEqual(self.kinds(), ["division-by-zero"])
        old, new = (self.write(f"./{ODD}{n}.c", f"int f(int x) {{ return x > {n}; }}\r\n")
                    for n in (1, 2))
        said = self.tine("diff", old, new, "--function=f", f"--out={ODD}3", status=1)
        self.assertIn(": confirmed: ", self.paste(said, "replay"))

    def test_plans_configurations_and_suppressions(self) -> None:
        def windows(name: str, text: str) -> str:
            return self.write(name, text.replace("\n", "\r\n").encode("utf-8-sig") + b"# \xe9")

        word = "'" + self.write(f"./{ODD}.c", SOURCE).replace("'", "'\"'\"'") + "'"
        config = windows("a.config", "version 1\n--search dfs\n")
        plan = windows(f"./{ODD}.plan",
                       f"version 1\ntime-limits 60s\nprogram one {word} --config {config}\n")
        self.tine("study", plan, f"--out={ODD}")
        [row] = csv.DictReader((self.folder / ODD / "results.csv").read_text().splitlines())
        self.assertEqual((row["status"], row["findings"]), ("ok", "1"))
        rules = windows("rules", "version 1\ndivision-by-zero main()\n")
        self.tine("run", f"./{ODD}.c", "--suppressions", rules)


if __name__ == "__main__":
    unittest.main()
