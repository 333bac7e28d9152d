"""The manual's commands run, its links lead somewhere, and it names every option."""
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from support import BUILD, CLANG, TINE, TineTest

ROOT = Path(__file__).resolve().parents[3]
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/**/*.md"))]

# These build Tine itself, or are benchmarks of minutes or hours, or need a fuzzer beside them.
NOT_RUN = re.compile(r"make (demo|test)|(for plan in )?bench/|scripts/fuzz|afl-fuzz|exit ")
# So that they take a moment.
SHORTER = {r"--max-time[ =]\w+": "--max-time 0.5", r"--budget \w+": "--budget 6", "-n 64": "-n 2",
           "--shards 100": "--shards 2", "1-100": "1-2", "run 10s": "run 0.5", "clang-22": CLANG,
           r"llvm-cov-22": str(Path(CLANG).resolve().parent / "llvm-cov") if "/" in CLANG
           else "llvm-cov-22", r"test0000\d\d": "test000001", "parser.c:412": "harness.c:3"}

HARNESS = """#include <tine.h>
int checksum(int x) { return x % 7; } int lookup(int x) { return x > 3; }
int main(void) { int x = tine_int("x"); if (checksum(x) == 2 && lookup(x)) return 1; return 0; }
"""
STAND_INS = {
    **dict.fromkeys(["harness.c", "parse.c", "parser.c", "prog.c", "get_sign.c",
                     "tests/harness.c"], HARNESS),
    "src/parse.c": "__attribute__((constructor)) static void prepare(void) {}\n",
    "firmware.c": "void USART1_IRQHandler(void) { *(volatile int *)0x40011004; }\n" + HARNESS,
    "lib/empty.c": "extern int unused;\n",
    **dict.fromkeys(["task.c", "task.i"], "int __VERIFIER_nondet_int(void);\n"
                    "void reach_error(void) {} int main(void) {\n"
                    "if (__VERIFIER_nondet_int() == 3) reach_error(); return 0; }\n"),
    "whole.c": "int main(int count, char **words) { return count > 1 && *words[1] == 'a'; }\n",
    "fuzz.c": "int LLVMFuzzerTestOneInput(const char *data, unsigned long size) {\n"
              "return size && *data == 'a' ? -1 : 0; }\n",
    "monitor.c": "int find_user(void), read_sensor(void);\n"
                 "int monitor(void) { return find_user() && read_sensor() == 10; }\n",
    "even.c": "#include <tine.h>\nint main(void) { for (unsigned count = 0; tine_int(\"more\");"
              " count += 2) tine_invariant(count != 7); return 0; }\n",
    "coverage-branches.prp": "COVER( init(main()), FQL(COVER EDGES(@DECISIONEDGE)) )\n",
    "coverage-error-call.prp": "COVER( init(main()), FQL(COVER EDGES(@CALL(reach_error))) )\n",
    "corpus/seed": "a", "sample.txt": "a", "testdata/grammar": "a", "out/main/queue/id:0": "a",
    "CMakeLists.txt": "project(whole C)\nadd_executable(whole whole.c)\n",
    "Makefile": "whole: whole.c\n",
    "configure": "#!/bin/sh\n$CC whole.c -o conftest\n",
    "bin/srun": '#!/bin/sh\nshift\nexec mpirun "$@"\n',
    "bin/sbatch": '#!/bin/bash\nfor n in 1 2; do SLURM_ARRAY_TASK_ID=$n sh -c "${*: -1}"; done\n',
}
# What a page takes for granted.
BEFORE = {
    "README.md": "tine cc whole.c -o src/cut",
    "commands.md": "tine run harness.c",
    "fuzzing.md": "touch sql.dict; tine cc whole.c -o app",
    "klee.md": f"{CLANG} -c -emit-llvm whole.c -o echo.bc",
    "linux.md": "tine cc whole.c -o src/cut; cp src/cut parser",
    "parallel.md": f"{CLANG} -c -emit-llvm -Iinclude parse.c",
    "plugins.md": "mkdir -p build/plugins; cp whole.c host.c; "
                  "tine cc -shared lib/empty.c -o filter.so",
    "report.md": "tine run harness.c; tine report",
    "seeds.md": "tine cc whole.c -o app",
}


def commands_of(page: Path) -> list[str]:
    commands = []
    for kind, block in re.findall(r"^```(sh|console)\n(.*?)^```", page.read_text(), re.S | re.M):
        lines = block.replace("\\\n", "").splitlines()
        commands += [line.removeprefix("$ ") for line in lines
                     if line.startswith("$ " if kind == "console" else "") and line]
    for old, new in SHORTER.items():
        commands = [re.sub(old, new, command) for command in commands]
    return [command for command in commands if not NOT_RUN.match(command)]


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Docs(TineTest):
    def run_script(self, folder: Path, commands: list[str]) -> None:
        """Status 1 means findings, from Tine and from a test that it has exported. A run
        that was given half a second may also have explored too little."""
        script = "".join(f"{command}\nended=$?; [ $ended -le {int('tine' in command)} ] ||"
                         + "[ $ended = 4 ] ||" * (" 0.5" in command) +
                         f"{{ echo 'command {number} ended with' $ended; exit 9; }}\n"
                         for number, command in enumerate(commands))
        done = subprocess.run(
            ["bash", "-c", script], cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, text=True, errors="replace", check=False, env=os.environ | {
                "PATH": f"{BUILD}:{folder}/bin:{os.environ['PATH']}", "HOME": str(folder),
                "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", f"{Path.home()}/.rustup"),
                "TINE": str(TINE), "EDITOR": "touch", "OMPI_ALLOW_RUN_AS_ROOT": "1",
                "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "OMPI_MCA_btl": "self,vader",
                "OMPI_MCA_rmaps_base_oversubscribe": "1", "ASAN_OPTIONS": "detect_leaks=0"})
        self.assertEqual(done.returncode, 0, f"{list(enumerate(commands))}\n{done.stdout[-1500:]}")
        self.assertNotIn("CONTRADICTED", done.stdout)

    def checkout(self, name: str) -> Path:
        folder = self.folder / name
        shutil.copytree(ROOT / "examples", folder / "examples")
        (folder / "build").mkdir()
        for part in ("include", "scripts", "build/tine", "build/libtine-replay.a"):
            (folder / part).symlink_to(BUILD / part[6:] if "build" in part else ROOT / part)
        return folder

    def test_commands(self):
        for number, page in enumerate(PAGES):
            if page.name == "tutorial.md" or not commands_of(page):
                continue
            folder = self.checkout(str(number))
            for name, text in STAND_INS.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(text)
                (folder / name).chmod(0o755)
            with self.subTest(page.name):
                self.run_script(folder, [BEFORE.get(page.name, "true"), *commands_of(page)])

    def test_tutorial(self):
        page, folder = ROOT / "docs/tutorial.md", self.checkout("tutorial")
        (folder / "harness.c").write_text(re.findall(r"```c\n(.*?)```", page.read_text(), re.S)[0])
        self.run_script(folder, [command + "; cp ~/harness.c ." * command.endswith("/cjson")
                                 for command in commands_of(page)])

    def test_links(self):
        for page in [*PAGES, ROOT / "tests/README.md"]:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / file if file else page
                self.assertTrue(target.exists(), f"{page.name}: {file}")
                if anchor:
                    self.assertIn(anchor, anchors_of(target), f"{page.name}: {file}")

    def test_every_option_is_in_the_manual(self):
        text = "".join(page.read_text() for page in PAGES)
        own = re.sub(r"  klee\)\n.*", "", self.tine("--completion"))  # klee.md has no dashes
        options = set(re.findall(r"--[a-z][a-z0-9-]+", own))
        self.assertEqual([option for option in options if option not in text], [])


if __name__ == "__main__":
    unittest.main()
