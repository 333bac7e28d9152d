"""`tine show` on a run, on one of its tests, and on a test from elsewhere."""
import re
import unittest

from support import DIVIDES, TineTest


class Show(TineTest):
    def test_a_run_reads_as_it_did_live(self) -> None:
        live = self.tine("run", self.program(DIVIDES), "--out=run", status=1)
        shown = self.tine("show", "run")
        self.assertEqual(shown, re.sub(r"(?m)^tine: \d+ s, .*\n", "", live))

    def test_a_changed_line_is_not_quoted(self) -> None:
        self.tine("run", self.program(DIVIDES), status=1)
        self.program("\nreturn 42;")
        shown = self.tine("show")
        self.assertIn("has changed since the run", shown)
        self.assertNotIn("return 42", shown)

    def test_typed_inputs_prediction_and_output(self) -> None:
        source = self.program("""struct { short id; char name[3]; } user;
            TINE_SYMBOLIC(user);
            tine_assume((user.id == -2) & (user.name[0] == 'a'));
            tine_assume((user.name[1] == 'b') & !user.name[2]);
            puts(user.name);
            fputs("\\033c", stderr);
            return 9;""")
        self.tine("run", source)
        shown = self.tine("show", "tine-last/tests/test000001.ktest")
        self.assertIn('user = {.id = -2, .name = "ab\\0"}', shown)
        self.assertIn("exits with status 9", shown)
        self.assertIn("standard output:\n    | ab\n  standard error:\n    | \\x1bc\n", shown)

    def test_a_bare_test(self) -> None:
        contents = b"KTEST\0\0\0\3\0\0\0\1\0\0\0\4a.bc" + bytes(8)
        contents += b"\0\0\0\1\0\0\0\1n\0\0\0\4\x2a\0\0\0"
        shown = self.tine("show", self.write("test000001.ktest", contents))
        self.assertIn("command: a.bc", shown)
        self.assertIn("n = 42", shown)
        self.assertNotIn("prediction", shown)


if __name__ == "__main__":
    unittest.main()
