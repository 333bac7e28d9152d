"""Checks that a runtime archive is whole, and that small programs link little of it.

Usage: check_archive.py RUNTIME_FOLDER ARCHITECTURE LLVM_NM
"""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]
BUILTINS = [name for source in (ROOT / "src").rglob("*.c")
            for name in re.findall(r"\bBUILTIN\((\w+)", source.read_text())]
ENGINE_CALLS = "".join((ROOT / "runtime" / header).read_text()
                       for header in ("engine.h", "driver/promises.h", "diff/calls.h",
                                      "kernel/engine_calls.h", "x86/machine/loaded.h",
                                      "loader/tables.h", "libc/stdio/printf/digits.h"))
# The program defines main, and LLVM lists the table for every 32-bit member.
FROM_ELSEWHERE = {"main", "LLVMFuzzerTestOneInput", "_GLOBAL_OFFSET_TABLE_", "_setjmp",
                  *re.findall(r"__\w+", ENGINE_CALLS), *(f"__tine_{name}" for name in BUILTINS)}
# The most members that a program which calls these may link.
BUDGETS = {"__tine_start": 1, "__tine_start klee_make_symbolic malloc abort": 5}


class Archive:
    def __init__(self, path: Path, llvm_nm: str) -> None:
        self.definitions: dict[str, list[tuple[str, bool]]] = defaultdict(list)
        self.needs: dict[str, set[str]] = defaultdict(set)
        listing = subprocess.check_output(
            [llvm_nm, "--portability", "--print-file-name", "--extern-only", "--quiet", path],
            text=True)
        for member, symbol, kind in re.findall(r"\[(.*)\]: (\S+) (\w)", listing):
            if kind == "U":
                self.needs[member].add(symbol)
            elif kind != "w":
                self.definitions[symbol].append((member, kind in "VW"))

    def members_for(self, symbols: list[str]) -> set[str]:
        linked: set[str] = set()
        while symbols:
            for member, _ in self.definitions.get(symbols.pop(), [])[:1]:
                if member not in linked:
                    linked.add(member)
                    symbols += self.needs[member]
        return linked


def problems(archive: Archive) -> Iterator[str]:
    for member, symbols in archive.needs.items():
        for symbol in sorted(symbols - archive.definitions.keys() - FROM_ELSEWHERE):
            yield f"{member} needs {symbol}, which nothing defines"
    for symbol, definitions in archive.definitions.items():
        strong = [member for member, weak in definitions if not weak]
        if len(strong) > 1:
            yield f"{symbol} is defined by each of {strong}"
    for roots, budget in BUDGETS.items():
        members = archive.members_for(roots.split())
        if not 0 < len(members) <= budget:
            yield f"{roots} should link at most {budget} members, but links {sorted(members)}"


def main() -> int:
    folder, architecture, llvm_nm = sys.argv[1:]
    found = list(problems(Archive(Path(folder) / f"{architecture}.a", llvm_nm)))
    print(*found, sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
