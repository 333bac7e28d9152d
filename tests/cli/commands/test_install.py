"""An installed Tine works from any prefix, and describes itself."""
import os
import shlex
import shutil
import unittest
from pathlib import Path

from support import BUILD, CLANG, TineTest

ROOT = Path(__file__).resolve().parents[3]


class Install(TineTest):
    def test_a_moved_prefix_needs_no_checkout(self):
        self.execute("cmake", "--install", BUILD, "--prefix", self.folder / "first", status=0)
        prefix = (self.folder / "first").rename(self.folder / "a pr\u00e9fix")
        shutil.copy(prefix / "share/doc/tine/examples/demo.c", self.folder)
        tine = str(prefix / "bin/tine")
        hidden = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", str(ROOT), "--tmpfs", str(BUILD)]
        self.assertIn("[out-of-bounds]", self.execute(*hidden, tine, "run", "demo.c", status=1))
        self.execute(*hidden, tine, "report", status=0)
        self.assertIn("1 confirmed", self.execute(tine, "replay", status=0))
        self.assertIn("KLEE", self.execute(prefix / "bin/tine-klee", "--help", status=0))

        prefix = prefix.rename(self.folder / "plain")
        flags = self.execute("pkg-config", "--cflags", "--libs", "tine-replay", status=0,
                             env=os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")})
        self.execute(CLANG, "demo.c", *shlex.split(flags), "-o", "demo", status=0)
        self.assertIn("KTEST_FILE", self.execute("./demo", status=125))
        self.assertEqual((prefix / "share/man/man1/tine.1").read_text(), self.tine("--manual"))

    def test_the_version_names_llvm_and_the_solvers(self):
        self.assertRegex(self.tine("--version"), r"^tine [\d.]+\nLLVM \d+.*\n.*cadical.*z3-\d")

    def test_the_manual_has_every_option(self):
        page = self.execute("groff", "-man", "-Tascii", "-P-cbou", "-ww", "-rLL=300n", status=0,
                            input=self.tine("--manual"))
        self.assertNotIn("warning:", page)
        for line in self.tine("run", "--help").splitlines():
            if line.startswith("  -") and "--help" not in line:
                self.assertIn(line[28:].strip(), page)
        self.assertIn("--only-output-states-covering-new", page)

    def test_completion(self):
        self.write("tine.bash", self.tine("--completion"))
        for words, wanted in (("res", "resume"), ("run --max-t", "--max-time"), ("run de", ""),
                              ("run --tests a", "all"), ("run --tests = no", "none"),
                              ("run --enable merge,pru", "merge,prune"), ("show --max", ""),
                              ("klee --only-o", "--only-output-states-covering-new"),
                              ("tune --sear", "--search")):
            script = (f". ./tine.bash; COMP_WORDS=(tine {words}); COMP_CWORD={len(words.split())};"
                      "_tine; echo ${COMPREPLY[*]}")
            self.assertEqual(self.execute("bash", "-c", script, status=0).strip(), wanted)


if __name__ == "__main__":
    unittest.main()
