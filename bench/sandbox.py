"""Runs fuzzers, and what they make, where only one folder can be written."""
import os
import subprocess
from pathlib import Path

AFL_VARIABLES = dict.fromkeys(
    ["AFL_NO_UI", "AFL_SKIP_CPUFREQ", "AFL_NO_AFFINITY", "AFL_QUIET",
     "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"], "1")


def start_sandboxed(folder: Path, *command: str | Path,
                    output: int = subprocess.PIPE) -> "subprocess.Popen[str]":
    return subprocess.Popen(
        ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--bind", folder,
         folder, "--chdir", folder, "--unshare-all", "--die-with-parent", *command],
        env=os.environ | AFL_VARIABLES | {"TMPDIR": str(folder)}, stdin=subprocess.DEVNULL,
        stdout=output, stderr=subprocess.STDOUT, text=True, errors="replace")


def sandboxed(folder: Path, *command: str | Path) -> str:
    return start_sandboxed(folder, *command).communicate()[0]
