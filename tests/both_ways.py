#!/usr/bin/env python3
"""Stands in for tine, to check that compiled code changes no result.

`run` is done twice: with --disable jit, and then with all code compiled at once. If their counts,
coverage, findings or tests differ, it says how and exits with 3. Any other command is passed on.

Usage: TINE=tests/both_ways.py scripts/check-csmith, or any other script that heeds TINE.
REAL_TINE names the executable, and is build/tine by default. With COMPILE=hot, the second run
compiles only what is hot.
"""
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

TINE = os.environ.get("REAL_TINE", str(Path(__file__).resolve().parent.parent / "build/tine"))
COMPARED = ("verdict", "paths", "tests", "findings", "incomplete", "coverage", "engine", "fixed")


def results(folder: Path) -> dict[str, Any]:
    summary = json.loads((folder / "summary.json").read_text())
    for finding in summary["findings"]:
        finding.pop("seconds", None)
    with closing(sqlite3.connect(folder / "run.db")) as database:
        outputs = database.execute("SELECT outcome, stdout, stderr FROM tests").fetchall()
    return {**{key: summary[key] for key in COMPARED},
            "queries": summary["solver"]["queries"],
            "outputs": outputs,
            "files": {path.name: path.read_bytes() for path in folder.glob("tests/*.ktest")}}


def main() -> int:
    words = sys.argv[1:]
    if words[:1] != ["run"]:
        os.execv(TINE, [TINE, *words])
    place = words.index("--out") + 1
    with tempfile.TemporaryDirectory() as scratch:
        plain = Path(scratch, "run")
        subprocess.run([TINE, "run", "--disable=jit", *words[1:place], plain, *words[place + 1:]],
                       stdin=subprocess.DEVNULL, capture_output=True, check=False)
        mode = [] if os.environ.get("COMPILE") == "hot" else ["--enable=jit"]
        status = subprocess.run([TINE, "run", *mode, *words[1:]], check=False).returncode
        if status not in (0, 1):
            return status
        expected, found = results(plain), results(Path(words[place]))
    losses = expected["incomplete"] + found["incomplete"]
    if any(loss["reason"] == "max-time" for loss in losses) or "--jobs" in " ".join(words):
        return status  # such runs do not repeat
    for key in expected:
        if expected[key] != found[key]:
            print(f"compiled code changes '{key}':\n{expected[key]!s:.2000}\n{found[key]!s:.2000}",
                  file=sys.stderr)
            return 3
    return status


if __name__ == "__main__":
    sys.exit(main())
