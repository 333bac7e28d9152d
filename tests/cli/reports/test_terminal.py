"""On a terminal there is a live progress line, and colour unless NO_COLOR is set."""
import contextlib
import os
import pty
import re
import signal
import subprocess
import unittest

from support import DIVIDES, SPINS, TINE, TineTest

PROGRESS = re.compile(rb"\r\d+ s, \d+ paths?, \d+% of \d+ lines, 0 findings, \d+ MB[^\n]*?\x1b\[K")
COLOUR = rb"\x1b\[[0-9;]+m"


class Terminal(TineTest):
    def on_terminal(self, body: str, no_colour: str = "") -> bytes:
        """All that a run shows. One that goes on is interrupted after its line has been redrawn."""
        screen, device = pty.openpty()
        self.addCleanup(os.close, screen)
        shown = b""
        with subprocess.Popen([TINE, "run", self.program(body)], cwd=self.folder, stderr=device,
                              env={**os.environ, "TERM": "xterm", "NO_COLOR": no_colour}) as run:
            os.close(device)
            with contextlib.suppress(OSError):  # how a terminal says that its other end is closed
                while chunk := os.read(screen, 4096):
                    redrawn = len(PROGRESS.findall(shown)) >= 2
                    shown += chunk
                    if not redrawn and len(PROGRESS.findall(shown)) >= 2 and body == SPINS:
                        run.send_signal(signal.SIGINT)
        return shown

    def test_the_verdict_replaces_the_progress_line(self) -> None:
        shown = self.on_terminal(SPINS, no_colour="1")
        self.assertRegex(shown, PROGRESS)
        self.assertIn(b"\r\x1b[Kverdict: unknown", shown)
        self.assertNotRegex(shown, COLOUR)

    def test_colour_only_on_a_terminal(self) -> None:
        self.assertRegex(self.on_terminal(DIVIDES), COLOUR + b"error: ")
        self.assertNotIn("\x1b", self.tine("run", "a.c", status=1))


if __name__ == "__main__":
    unittest.main()
