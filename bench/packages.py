"""Builds the programs whose first lines name a library.

    // package: NAMES   a Debian source package, which is copied, and others to put inside it
    // prepare: COMMAND is run in the copy
    // build: WORDS     sources and flags, which the shell expands there
"""
import re
import shutil
import subprocess
from pathlib import Path

from timing import ROOT


def header(program: Path, key: str) -> str:
    return " ".join(re.findall(rf"^// {key}: (.*)$", program.read_text(), re.MULTILINE))


def prepared(program: Path) -> Path:
    """The program's own copy of its package, which is kept."""
    copy = ROOT / ".cache/prepared" / program.parent.name / program.stem
    if not (copy / ".prepared").exists():
        shutil.rmtree(copy, ignore_errors=True)
        for index, name in enumerate(header(program, "package").split()):
            fetched = subprocess.check_output([ROOT / "scripts/fetch-source", name], text=True)
            shutil.copytree(fetched.strip(), copy / name if index else copy)
        subprocess.run(["bash", "-ec", header(program, "prepare")], cwd=copy, check=True,
                       capture_output=True)
        (copy / ".prepared").touch()
    return copy


def compiler_words(program: Path) -> list[str]:
    if not header(program, "package"):
        return [str(program)]
    copy = prepared(program)
    words = subprocess.check_output(
        ["bash", "-O", "extglob", "-c", f"echo {header(program, 'build')}"], cwd=copy, text=True)
    return [str(program), *(
        f"-I{copy / word[2:]}" if word[:2] == "-I" else word if word[0] == "-" else str(copy / word)
        for word in words.split())]
