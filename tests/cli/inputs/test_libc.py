"""The C library gives what glibc gives, on the first seeds of scripts/check-libc."""
import os
import sys
import unittest
from pathlib import Path

from support import TINE, TineTest

ROOT = Path(__file__).resolve().parents[3]


class LibcTest(TineTest):
    def test_seeded_calls_agree_with_glibc(self):
        for bits in ("64", "32"):
            printed = self.execute(sys.executable, ROOT / "scripts/check-libc", "--count=200",
                                   f"--bits={bits}", status=0, env={**os.environ, "TINE": TINE})
            self.assertRegex(printed, r"\d{5} cases, 0 differing")


if __name__ == "__main__":
    unittest.main()
