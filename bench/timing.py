"""What the benchmarks share. TINE names an executable other than build/tine."""
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
WORKLOADS = ROOT / "bench/workloads"
TINE = os.path.abspath(os.environ.get("TINE", ROOT / "build/tine"))
CLANG = os.environ.get("CLANG") or shutil.which("clang-22") or "clang"
KLEE_FLAGS = ["--search=dfs", "--use-forked-solver=false", "--only-output-states-covering-new"]


@dataclass(order=True)
class Cost:
    seconds: float
    megabytes: float
    summary: Any = field(default=None, compare=False)


def measure(command: list[str]) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):  # 1 is for findings
        sys.exit(f"{' '.join(command)} exited with {child.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def compile_bitcode(source: Path, bitcode: Path, *flags: str, clang: str = CLANG) -> str:
    subprocess.run([clang, "-g", "-O0", "-emit-llvm", f"-I{ROOT / 'include'}", "-c", source,
                    "-o", bitcode, *flags], check=True)
    return str(bitcode)


def run_tine(words: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        cost = measure([TINE, "run", "--out", f"{scratch}/run", *words])
        cost.summary = json.loads(Path(scratch, "run/summary.json").read_text())
    return cost


def time_klee(source: Path, flags: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        bitcode = compile_bitcode(source, Path(scratch, "program.bc"),
                                  "-Xclang", "-disable-O0-optnone",  # or --optimize does nothing
                                  clang=os.environ.get("KLEE_CLANG", CLANG))
        return measure(["klee", *KLEE_FLAGS, *flags, f"--output-dir={scratch}/run", bitcode])


def tine_output(*words: str) -> str:
    return subprocess.check_output([TINE, *words], text=True)
