"""The compiler's words for each libFuzzer harness in this folder, with its library's sources."""
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


def fetch(package: str) -> Path:
    folder = subprocess.check_output([ROOT / "scripts/fetch-source", package], text=True)
    return Path(folder.strip())


def sqlite_folder() -> Path:
    """SQLite's own build makes its one C file, with tclsh."""
    folder = ROOT / ".cache/sqlite"
    if not (folder / "sqlite3.c").exists():
        folder.mkdir(parents=True, exist_ok=True)
        for command in ([str(fetch("sqlite3") / "configure")], ["make", "sqlite3.c"]):
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


def sources_of(target: str) -> list[str]:
    words = [str(HERE / f"{target}.c")]
    if target == "zlib":
        tree = fetch("zlib")
        files = [tree / f"{name}.c" for name in
                 ("adler32", "crc32", "inffast", "inflate", "inftrees", "zutil")]
        words += [f"-I{tree}", *map(str, files)]
    elif target == "libyaml":
        tree = fetch("libyaml")
        files = [tree / f"src/{name}.c" for name in ("api", "parser", "reader", "scanner")]
        version = [f"-DYAML_VERSION_{part}=0" for part in ("MAJOR", "MINOR", "PATCH")]
        words += [f"-I{tree}/include", *version, '-DYAML_VERSION_STRING=""', *map(str, files)]
    elif target == "lua":
        tree = fetch("lua5.4") / "src"
        files = [file for file in sorted(tree.glob("*.c")) if file.stem not in ("lua", "luac")]
        words += [f"-I{tree}", *map(str, files), "-lm"]
    elif target == "sqlite":
        tree = sqlite_folder()
        words += [f"-I{tree}", "-DSQLITE_THREADSAFE=0", "-DSQLITE_OMIT_LOAD_EXTENSION",
                  str(tree / "sqlite3.c"), "-lm"]
    return words
