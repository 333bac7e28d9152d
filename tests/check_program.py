#!/usr/bin/env python3
"""Check Tine against the expectations in programs' comments. README.md lists the comments.

Usage: check_program.py PROGRAM... [-- more options of tine run]
TINE names the executable, and is build/tine by default.
"""
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator

TINE = os.path.abspath(os.environ.get("TINE", "build/tine"))
FINDING = re.compile(r"(?://|;) finding: ([a-z-]+(?:, [a-z-]+)*)$")
DIRECTIVE = re.compile(
    r"(?://|;) (options|variants|paths|verdict|incomplete|stderr|with|replay): (.*)"
)


@dataclass
class Expectations:
    findings: set[tuple[str, str, int]] = field(default_factory=set)  # kind, file name, line
    directives: dict[str, list[str]] = field(default_factory=dict)

    def all(self, name: str) -> list[str]:
        return self.directives.get(name, [])

    def words(self, name: str) -> list[str]:
        return shlex.split(" ".join(self.all(name)))

    def read(self, path: Path) -> None:
        for number, line in enumerate(path.read_text(errors="replace").split("\n"), 1):
            if marked := FINDING.search(line):
                # The lines of a .ll file are not the places that its findings have.
                place = (path.name, number) if path.suffix != ".ll" else ("", 0)
                self.findings |= {(kind, *place) for kind in marked[1].split(", ")}
            elif directive := DIRECTIVE.fullmatch(line):
                self.directives.setdefault(directive[1], []).append(directive[2].strip())


def run_tine(arguments: list[str], folder: Path) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [TINE, *arguments], cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT, text=True, errors="replace", check=False,
    )


def summary_problems(program: Path, wanted: Expectations, summary: dict[str, Any]) -> Iterator[str]:
    found = {(entry["kind"], Path(entry["file"]).name, entry["line"])
             for entry in summary["findings"]}
    if program.suffix == ".ll":
        found = {(kind, "", 0) for kind, _, _ in found}
    for kind, file, line in sorted(wanted.findings - found):
        yield f"missed {kind} at {file}:{line}"
    for kind, file, line in sorted(found - wanted.findings):
        yield f"false {kind} at {file}:{line}"
    verdict = "".join(wanted.all("verdict")) or ("bugs" if wanted.findings else "safe")
    if summary["verdict"] != verdict:
        yield f"the verdict is {summary['verdict']}, not {verdict}"
    reasons = {entry["reason"] for entry in summary["incomplete"]}
    if wanted.all("incomplete") and reasons != set(wanted.words("incomplete")):
        yield f"incomplete for {sorted(reasons)}, not {wanted.words('incomplete')}"
    for paths in wanted.all("paths"):
        if summary["paths"] != int(paths):
            yield f"{summary['paths']} paths, not {paths}"


def variant_problems(program: Path, wanted: Expectations, options: list[str]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "run")
        run = run_tine(
            ["run", "--out", str(out), "--max-time=120s", program.name, *wanted.words("with"),
             *options, *wanted.words("options")],
            program.parent,
        )
        if not (out / "summary.json").exists():
            yield f"status {run.returncode} and no summary:\n{run.stdout}"
            return
        summary = json.loads((out / "summary.json").read_text())
        problems = list(summary_problems(program, wanted, summary))
        if run.returncode != (1 if summary["findings"] else 0):
            problems.append(f"exit status {run.returncode}")
        problems += [f"{entry['test']} is missing" for entry in summary["findings"]
                     if not (out / entry["test"]).is_file()]
        problems += [f"'{text}' was not printed" for text in wanted.all("stderr")
                     if text not in run.stdout]
        if problems:
            yield "\n".join([*problems, run.stdout])
        elif wanted.all("replay") != ["no"]:
            replay = run_tine(["replay", "--quiet", str(out)], program.parent)
            if replay.returncode:
                yield f"native replay exits with {replay.returncode}:\n{replay.stdout}"


def check(program: Path, options: list[str]) -> bool:
    wanted = Expectations()
    wanted.read(program)
    for part in wanted.words("with"):
        wanted.read(program.parent / part)
    passed = True
    for variant in "|".join(wanted.all("variants")).split("|"):
        for problem in variant_problems(program, wanted, [*options, *shlex.split(variant)]):
            print(f"FAILED {program.name} {variant.strip()}: {problem}")
            passed = False
    return passed


def main() -> int:
    arguments = sys.argv[1:]
    split = arguments.index("--") if "--" in arguments else len(arguments)
    if not split:
        print(__doc__, file=sys.stderr)
        return 2
    programs = [Path(name).resolve() for name in arguments[:split] if ".part." not in name]
    passed = sum(check(program, arguments[split + 1:]) for program in programs)
    print(f"{passed} of {len(programs)} programs passed")
    return 0 if passed == len(programs) else 1


if __name__ == "__main__":
    sys.exit(main())
