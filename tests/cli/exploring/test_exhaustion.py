"""A full disk, a closed pipe and a lack of memory end with a message, and a folder that opens."""
import os
import subprocess
import unittest

from support import DIVIDES, EXPLODES, SPINS, TINE, TineTest

HOARDS = EXPLODES.replace('marks[i] = "";', "memset(malloc(1 << 18), i + 1, 1 << 18);")
LARGE_QUERY = """unsigned long long a[40];
TINE_SYMBOLIC(a);
unsigned __int128 product = 1;
for (int i = 0; i < 40; i++) product = product * a[i] + a[i] / (a[0] | 1);
return product == (unsigned __int128)12764787846358441471ULL << 60 ? puts("found") : 0;"""


class Exhaustion(TineTest):
    def closed_pipe(self) -> int:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        return writer

    def test_output_that_cannot_be_written(self) -> None:
        self.tine("run", self.program(DIVIDES), status=1)
        with open("/dev/full", "wb") as full:
            for output, status, words in ((full, 3, "cannot write the output: No space left"),
                                          (self.closed_pipe(), 0, "its pipe is closed")):
                for command in (["show"], ["profile", "--json"], ["report"], ["--manual"]):
                    done = subprocess.run([TINE, *command], cwd=self.folder, stdout=output,
                                          stderr=subprocess.PIPE, text=True, check=False)
                    self.assertEqual(done.returncode, status, command)
                    self.assertIn(words, done.stderr)

    def test_a_run_stops_when_nobody_reads_it(self) -> None:
        source = self.program(f"volatile int big = 2147483647; big++;\n{SPINS}")
        done = subprocess.run([TINE, "run", source], cwd=self.folder, stderr=self.closed_pipe(),
                              check=False)
        self.assertEqual((done.returncode, self.reasons()), (1, {"interrupted"}))
        self.assertIn("[signed-overflow]", self.tine("show"))

    def test_a_disk_that_fills_at_any_moment(self) -> None:
        self.clang("-c", "-emit-llvm", self.program(DIVIDES))
        (self.folder / "disk").mkdir()
        script = ('"$0" run a.bc --out=disk/run; [ $? = 1 ] && "$0" report disk/run; status=$?;'
                  'rm -rf copy; [ ! -d disk/run ] || cp -r disk/run copy; exit $status')
        for kilobytes in range(4, 1000, 12):
            done = subprocess.run(["bwrap", "--dev-bind", "/", "/", "--size", str(kilobytes << 10),
                                   "--tmpfs", self.folder / "disk", "sh", "-c", script, TINE],
                                  cwd=self.folder, capture_output=True, text=True, check=False)
            if done.stderr.startswith("bwrap:"):
                self.skipTest(done.stderr)
            if done.returncode == 0:
                return self.assertGreater(kilobytes, 4)
            self.assertRegex(done.stderr, "tine: error: .*(No space left|disk is full)")
            if (self.folder / "copy").exists():
                self.tine("show", "copy")
                self.tine("resume", "copy", status=1)
        self.fail("no disk was large enough")

    def within(self, megabytes: int, body: str, *options: str, status: int) -> str:
        limit = ("prlimit", f"--as={megabytes << 20}", TINE)
        if subprocess.run([*limit, "--version"], capture_output=True, check=False).returncode:
            self.skipTest("a sanitizer needs more address space")
        self.clang("-c", "-emit-llvm", self.program(body))
        return self.execute(*limit, "run", "a.bc", "--no-check=memory-leak", *options,
                            status=status)

    def test_the_default_limit_heeds_ulimit(self) -> None:
        self.within(250, "for (;;) memset(malloc(1 << 10), 1, 1 << 10);", status=0)
        self.assertEqual(self.reasons(), {"max-memory"})

    def test_trials_and_the_fuzzer_heed_the_limit(self) -> None:
        self.within(400, 'if (getchar() == \'M\') for (;;) memset(malloc(1 << 10), 1, 1 << 10);',
                    "--seeds", self.write("seed", "M"), "--max-memory=100M", "--max-time=2s",
                    status=0)

    def test_memory_that_runs_out(self) -> None:
        for body in (HOARDS, LARGE_QUERY):
            said = self.within(160, body, "--max-memory=4G", "--exact", "--search=bfs",
                               "--solver=sat", status=3)
            self.assertIn("tine: error: out of memory", said)
            self.assertNotIn("bug in Tine", said)
            self.assertIn("no verdict", self.tine("show"))


if __name__ == "__main__":
    unittest.main()
