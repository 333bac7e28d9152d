"""Whatever happens to a stored file, going on from it gives the true result or a refusal.

DAMAGE_PLACES=N damages each file at N places in each way, and DAMAGE_SEED chooses other places.
"""
import os
import random
import unittest
from collections.abc import Iterator

from stored_runs import RUN, STOP, StoredRunTest

PLACES = int(os.environ.get("DAMAGE_PLACES", "3"))
SEED = int(os.environ.get("DAMAGE_SEED", "1"))
PAGE = 4096


def damaged(whole: bytes, places: int, draw: random.Random) -> Iterator[tuple[str, bytes]]:
    used = [at for at, byte in enumerate(whole) if byte]  # most of a small database is padding
    for at in draw.sample(used, min(places, len(used))):
        yield f"cut at {at}", whole[:at]
        yield f"zeros from {at}", whole[:at].ljust(len(whole), b"\0")
        count = min(draw.choice([1, 8, 512]), len(whole) - at)
        yield f"{count} zeros at {at}", whole[:at] + bytes(count) + whole[at + count:]
        flipped = bytes([whole[at] ^ 1 << draw.randrange(8)])
        yield f"{flipped!r} at {at}", whole[:at] + flipped + whole[at + 1:]


class Damage(StoredRunTest):
    def go_on(self, commands: list[str], result: str, context: object) -> bool:
        """False for a refusal."""
        for command in commands:
            status, said = self.attempt(*command.split())
            if status == 2:
                self.assertIn("tine: error: ", said, context)
                return False
            self.assertIn(status, (0, 1), (context, said))
        self.assert_true_result(result, context)
        return True

    def sweep(self, commands: list[str], result: str) -> None:
        """Damage each file of the folder 'whole' in turn, in a copy that is named 'run'."""
        draw = random.Random(SEED)
        whole = self.folder / "whole"
        self.copy("whole", "run")
        self.assertTrue(self.go_on(commands, result, "undamaged"))
        outcomes = []
        for path in sorted(path for path in whole.rglob("*") if path.is_file()):
            name = path.relative_to(whole)
            places = PLACES * 3 if path.name == "run.db" else PLACES
            for how, contents in [("missing", None), *damaged(path.read_bytes(), places, draw)]:
                self.remove("out")
                self.copy("whole", "run")
                (self.folder / "run" / name).unlink()
                if contents is not None:
                    self.write(f"run/{name}", contents)
                outcomes.append(self.go_on(commands, result, f"{name}: {how}"))
        print(f"{self.id()}: {outcomes.count(False)} of {len(outcomes)} refused")
        self.assertEqual(set(outcomes), {False, True})

    def test_a_stopped_run(self) -> None:
        self.tine("run", *RUN, "--max-instructions=400", "--out=whole")
        self.attempt("resume", "whole", "--max-instructions=100")
        self.assertEqual(len(list(self.folder.glob("whole/frontier/*"))), 2)
        self.sweep(["resume run"], "run")

    def test_a_split_and_its_shards(self) -> None:
        self.tine("split", *RUN, "--shards=2", "--queue=4", "--out=whole")
        self.attempt("resume", "whole/shards/1", STOP)
        self.sweep(["resume run/shards/2", "merge run --out=out", "resume out"], "out")

    def test_a_run_that_is_reused(self) -> None:
        self.tine("run", *RUN, "--out=whole", status=1)
        self.sweep([f"run {' '.join(RUN)} --reuse=run --out=out"], "out")

    def test_a_page_that_a_power_cut_left_as_it_was(self) -> None:
        self.tine("run", *RUN, "--max-instructions=400", "--out=whole")
        before = (self.folder / "whole/run.db").read_bytes()
        self.attempt("resume", "whole", STOP)
        after = (self.folder / "whole/run.db").read_bytes()
        outcomes = set()
        for at in range(0, len(before), PAGE):
            self.copy("whole", "run")
            self.write("run/run.db", after[:at] + before[at:at + PAGE] + after[at + PAGE:])
            outcomes.add(self.go_on(["resume run"], "run", at))
        self.assertEqual(outcomes, {False, True})

    def test_the_columns_of_an_empty_table(self) -> None:
        self.tine("split", *RUN, "--shards=1", "--out=split", "--queue=4")
        database = self.folder / "split/shards/1/run.db"
        database.write_bytes(database.read_bytes().replace(b"covered INT,", b"covered INTl"))
        self.assertIn("is damaged", self.tine("resume", "split/shards/1", status=2))

    def test_a_changed_test_is_not_taken_for_the_one_that_was_predicted(self) -> None:
        self.tine("run", *RUN, status=1)
        test = self.folder / self.finding_test()
        test.write_bytes(test.read_bytes()[:-1] + b"\x7f")
        self.assertIn("does not match its checksum", self.tine("show", str(test), status=2))


if __name__ == "__main__":
    unittest.main()
