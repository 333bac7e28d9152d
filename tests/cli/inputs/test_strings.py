"""String constraints, judged by Python's regular expressions, and the example that uses them."""
import random
import re
import sqlite3
import unittest
from contextlib import closing
from itertools import product
from pathlib import Path

from support import TineTest

EXAMPLE = Path(__file__).resolve().parents[3] / "examples/injection.c"


def random_pattern(generator: random.Random, depth: int = 2) -> str:
    """One that Python and POSIX read alike."""
    pieces = []
    for _ in range(generator.randint(1, 3)):
        nests = depth and generator.random() < 0.3
        atom = (f"({random_pattern(generator, depth - 1)}|{random_pattern(generator, depth - 1)})"
                if nests else generator.choice(["a", "b", ".", "[^a]"]))
        pieces.append(atom + generator.choice(["", "", "*", "+", "?", "{2}", "{1,2}"]))
    return "".join(pieces)


class Strings(TineTest):
    def test_solutions_are_found_exactly_when_they_exist(self) -> None:
        generator = random.Random(1)
        pairs = [(f"^{random_pattern(generator)}$", random_pattern(generator) + "$")
                 for _ in range(60)]
        texts = ["".join(letters) for size in range(7) for letters in product("ab", repeat=size)]
        solvable = {number for number, (wanted, banned) in enumerate(pairs)
                    if any(re.search(wanted, text) and not re.search(banned, text)
                           for text in texts)}
        cases = "\n".join(
            f'case {number}: if (tine_string_matches(s, "{wanted}") & '
            f'!tine_string_matches(s, "{banned}")) printf("{number} %s\\n", s); break;'
            for number, (wanted, banned) in enumerate(pairs))
        self.tine("run", "--tests=all", self.program(f"""char *s = tine_string("s", 6);
            tine_assume(tine_string_matches(s, "^[ab]*$"));
            switch (tine_range(0, {len(pairs)}, "pair")) {{\n{cases}\n}}"""))
        self.assertEqual(self.summary()["verdict"], "safe")
        with closing(sqlite3.connect(self.folder / "tine-last/run.db")) as database:
            lines = [row[0].decode() for row in database.execute("SELECT stdout FROM tests")
                     if row[0]]
        solved = {int(line.split(" ")[0]): line[:-1].split(" ")[1] for line in lines}
        self.assertEqual(set(solved), solvable)
        self.assertTrue(10 < len(solved) < 50, len(solved))
        for number, text in solved.items():
            self.assertRegex(text, pairs[number][0])
            self.assertNotRegex(text, pairs[number][1])

    def test_the_example_finds_its_injection(self) -> None:
        said = self.tine("run", "--stop-on-finding", str(EXAMPLE), status=1)
        self.assertIn("order = {2, 1, 0}", said)
        self.assertRegex(self.tine("replay", self.finding_test()), r"<p>.*<script>[a-z]+\(\)")


if __name__ == "__main__":
    unittest.main()
