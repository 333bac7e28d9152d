"""Generated drivers. Native replay and the exported C tests check what each run predicts."""
import json
import os
import re
import unittest
from pathlib import Path

from support import CLANG, TineTest

HERE = Path(__file__).resolve().parents[1]
EXAMPLES = HERE.parents[1] / "examples/functions"
KINDS = HERE / "functions/kinds.c"
SANITIZE = ["-fsanitize=address", "-g"]
# Symbolizing a report takes longer than the rest of a test.
QUICK = {**os.environ, "ASAN_OPTIONS": "symbolize=0"}

HANDLE = """struct counter;
int counter_step(struct counter *counter);
int twice(struct counter *counter) { return counter ? counter_step(counter) : 0; }
static int helper(void) { return 1; }
int main(void) { return helper() - 1; }
"""
COUNTER = """struct counter { const char *name; int step; };
static int helper(int step) { return 100 / step; }
int counter_step(struct counter *counter) {
  return counter->name[0] == 'x' ? helper(counter->step) : 0;
}
"""


class FunctionTest(TineTest):
    def explore(self, *arguments: str | Path, status: int = 0) -> str:
        return self.tine("run", *map(str, arguments), status=status)

    def replay(self) -> None:
        """Every test must do what was predicted, and every finding must be confirmed."""
        self.tine("replay", "--json", "results.json")
        results = json.loads((self.folder / "results.json").read_text())["results"]
        self.assertTrue(results)
        for result in results:
            self.assertIn(result["result"], ("confirmed", "as-predicted"), result)

    def run_exported(self, *flags: str, status: int, compiler: str = CLANG) -> str:
        self.execute(compiler, "-Werror=incompatible-pointer-types", "-Werror=int-conversion",
                     "tine-last/tests.c", *flags, "-no-pie", "-Wl,--unresolved-symbols=ignore-all",
                     "-o", "exported", status=0)
        return self.execute("./exported", status=status, env=QUICK)

    def assumptions(self) -> str:
        return "\n".join(self.summary()["assumptions"])


class Examples(FunctionTest):
    def check(self, file: str, function: str, kind: str) -> None:
        source = EXAMPLES / file
        self.explore(source, "-DFAULTY", "--function", function, status=1)
        self.assertEqual(self.kinds(), [kind])
        self.assertTrue(self.summary()["findings"][0]["conditional"])
        self.replay()
        self.run_exported(*SANITIZE, status=0)
        failures = re.findall("FAILED: (.*)", self.run_exported(*SANITIZE, "-DFAULTY", status=1))
        self.assertIn(Path(self.finding_test()).stem, failures)
        self.explore(source, "--function", function)

    def test_list(self) -> None:
        self.check("list.c", "list_remove", "use-after-free")

    def test_tree(self) -> None:
        self.check("tree.c", "tree_delete", "null-dereference")

    def test_string(self) -> None:
        self.check("unescape.c", "unescape", "out-of-bounds")
        self.assertEqual(self.summary()["verdict"], "safe")

    def test_a_changed_result_fails_without_any_crash(self) -> None:
        source = (EXAMPLES / "tree.c").read_text()
        self.explore(self.write("tree.c", source), "--function", "tree_delete", "--tests", "all")
        self.run_exported(status=0, compiler="cc")
        self.write("tree.c", source.replace("node->key = least->key", "node->key = ~least->key"))
        self.assertIn("Assertion", self.run_exported(status=1, compiler="cc"))
        self.assertIn("after the call, this is false", self.tine("replay", status=1))


class Kinds(FunctionTest):
    def check(self, function: str, *options: str, replay: bool = True) -> None:
        """The findings are those that are marked in the function."""
        text = KINDS.read_text()
        body = re.search(rf"^\w[^;\n]*\b{function}\([^;{{]*{{(.*?)}}\n\n(?! )", text, re.M | re.S)
        assert body
        marked = sorted(re.findall("// finding: (.*)", body[1]))
        self.explore(KINDS, "--function", function, *options, status=1 if marked else 0)
        self.assertEqual(self.kinds(), marked)
        if replay:
            self.replay()

    def check_export(self, *flags: str) -> None:
        """Exactly the tests that reach a finding fail."""
        text = (self.folder / "tine-last/tests.c").read_text()
        self.assertNotIn("left out", text)
        finding = re.findall(r"// Finds .*\nstatic void (\w+)", text)
        output = self.run_exported(*flags, status=1 if finding else 0)
        self.assertEqual(re.findall("FAILED: (.*)", output), finding)

    def test_scalars_and_structures_by_value(self) -> None:
        self.check("scalars", "-m32", replay=False)
        self.check_export("-m32")
        self.check("scalars")
        self.check_export()
        shown = self.tine("show", self.finding_test())
        for line in ("colour = RED", "small = -7", "real = 1.5f", ".mode = 5, .delta = -4",
                     "pair = {.low = -3, .high = -0.25}"):
            self.assertIn(line, shown)

    def test_an_unused_pointer_costs_no_path(self) -> None:
        self.check("never_uses", "--nulls=all", "--aliases=all", replay=False)
        self.assertEqual((self.summary()["paths"], self.summary()["verdict"]), (1, "safe"))

    def test_aliases(self) -> None:
        self.check("aliased", replay=False)
        self.assertIn("second = first", self.tine("show"))
        self.explore(KINDS, "--function=aliased", "--aliases=none")
        self.check("restricted", replay=False)
        self.check("has_cycle", "-m32")

    def test_depth_is_a_bound_that_loses_paths(self) -> None:
        self.check("count_nodes", "--pointer-depth=6", replay=False)
        self.assertEqual((self.summary()["paths"], self.reasons()), (7, {"pointer-depth"}))
        self.check("count_nodes", "--aliases=all", replay=False)
        self.assertIn("cyclic-input", self.reasons())
        self.check("has_node", "--aliases=all", "--pointer-depth=1", replay=False)
        self.assertIn("cyclic-input", self.reasons())

    def test_nulls(self) -> None:
        self.check("first_value", replay=False)
        self.explore(KINDS, "--function=first_value", "--nulls=tested")

    def test_lengths(self) -> None:
        self.check("last_byte")
        self.assertIn("'data' points at exactly 'size' bytes", self.assumptions())
        self.explore(KINDS, "--function=last_byte", "--pointer=data=256", status=1)
        self.assertIn("offset 256", self.summary()["findings"][0]["message"])
        self.check("greet", replay=False)
        self.check("declared_size", "--nulls=all", replay=False)
        self.assertIn("offset 80 of a", self.summary()["findings"][0]["message"])
        self.check("last_word", replay=False)

    def test_results_that_own_memory(self) -> None:
        self.check("join", "--max-elements=2", "--tests=all")
        self.check_export()
        self.check("push", replay=False)
        self.check("prepend", replay=False)
        self.assertIn("(*list)->value == 0", self.tine("show", "tine-last/tests/test000003.ktest"))

    def test_pointers_that_are_reached_in_odd_ways(self) -> None:
        self.check("copies_bytes", replay=False)
        self.check("look_up", replay=False)
        self.assertEqual(self.summary()["paths"], 1 + 4 * 2)
        self.check("follows_union", replay=False)
        self.assertEqual(self.reasons(), {"unsupported"})

    def test_callbacks_and_streams(self) -> None:
        self.check("calls_back")
        self.check_export()

    def test_unusual_functions(self) -> None:
        self.check("does_nothing", replay=False)
        for function in ("quits", "only_inline"):
            self.check(function, replay=False)
            self.check_export()

    def test_stubs(self) -> None:
        self.check("monitor", "--stub=find_user,read_sensor", "--stub=rand")
        self.assertIn("read_sensor() returns 20", self.tine("show"))
        self.assertIn("rand is a stub", self.assumptions())
        self.check_export()

    def test_a_stub_writes_through_its_outputs(self) -> None:
        self.check("gauge", "--stub=take_reading,find_next", "-m32", replay=False)
        self.check("gauge", "--stub=take_reading,find_next")
        self.assertIn("take_reading() writes through parameter 1: 4", self.tine("show"))
        self.assertIn("find_next is a stub, which returns any value, writes any value through its "
                      "parameter 2 and", self.assumptions())
        self.check_export()

    def test_a_stub_does_not_serve_the_exported_tests_own_calls(self) -> None:
        self.check("opens", "--stub=fopen", replay=False)
        self.check_export()
        self.check("waits", "--stub=waitpid", replay=False)
        self.assertIn("needs to run its tests", (self.folder / "tine-last/tests.c").read_text())
        self.assertIn("0 of 0 tests passed", self.run_exported(status=1))

    def test_a_stub_needs_no_driver(self) -> None:
        self.explore(KINDS, "--stub=read_sensor", status=1)
        self.assertEqual(self.kinds(), ["division-by-zero"])
        self.assertTrue(self.summary()["findings"][0]["conditional"])
        self.replay()

    def test_passes(self) -> None:
        self.check("has_cycle", "--passes=O2", replay=False)

    def test_bad_input(self) -> None:
        for message, *options in (
                ("no input defines a function named absent", "--function=absent"),
                ("variable number of arguments", "--function=sum"),
                ("variable number of arguments", "--function=sum_list"),
                ("variable number of arguments", "--function=sum_list", "-m32"),
                ("neither defines nor calls", "--stub=absent"),
                ("never returns", "--stub=abort"),
                ("the function to explore", "--function=push", "--stub=push"),
                ("names no pointer", "--function=push", "--pointer=item=2"),
                ("cannot make 'items'", "--function=push", "--pointer=vector.items=string"),
                ("--pointer-depth must be", "--function=push", "--pointer-depth=0"),
                ("give one of them", "--pointer=a=2")):
            self.assertIn(message, self.explore(KINDS, *options, status=2))
        self.assertFalse((self.folder / "tine-last").exists())


class Inputs(FunctionTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("handle.c", HANDLE)
        self.write("counter.c", COUNTER)

    def finds_division(self, *arguments: str) -> None:
        self.explore(*arguments, status=1)
        self.assertEqual(self.kinds(), ["division-by-zero"])

    def test_a_structure_from_another_file(self) -> None:
        self.finds_division("handle.c", "counter.c", "--function=twice")
        failures = re.findall("FAILED: (.*)", self.run_exported("counter.c", status=1))
        self.assertEqual(failures, [Path(self.finding_test()).stem])
        self.assertIn("choose one", self.explore("handle.c", "counter.c", "--function=helper",
                                                 status=2))
        self.finds_division("handle.c", "counter.c", "--function=counter.c:helper")

    def test_the_exported_tests_give_a_command_that_works(self) -> None:
        for folder in ("tests", "headers", "lib"):
            (self.folder / folder).mkdir()
        self.write("headers/half.h", "int half(int number);\n")
        self.write("half.c", "int half(int number) { return number / 2; }\n")
        self.write("user.c", "#include <half.h>\nint user(int x) { return x ? half(8) : 0; }\n")
        self.execute("cc", "-shared", "-fPIC", "-Wl,-soname,libhalf.so", "half.c", "-o",
                     "lib/libhalf.so", status=0)
        self.explore("user.c", "-Iheaders", "--function=user", "--native-lib=lib/libhalf.so")
        text = (self.folder / "tine-last/tests.c").read_text()
        command, = re.findall("^//   (cc .*)", text, re.M)
        self.assertIn("2 of 2 tests passed", self.execute("sh", "-c", command, status=0))

    def test_builds(self) -> None:
        self.tine("cc", "-O2", "-c", "counter.c")
        self.tine("cc", "-O2", "handle.c", "counter.o", "-o", "program")
        self.finds_division("program", "--function=twice")
        self.replay()
        self.execute("ar", "rc", "counter.a", "counter.o", status=0)
        self.finds_division("counter.a", "--function=helper")

    def test_bitcode(self) -> None:
        self.clang("-c", "-emit-llvm", "counter.c")
        self.finds_division("counter.bc", "--function=counter_step", "--nulls=tested")
        self.clang("-g0", "-c", "-emit-llvm", "counter.c")
        self.assertIn("compile it with -g",
                      self.explore("counter.bc", "--function=counter_step", status=2))


if __name__ == "__main__":
    unittest.main()
