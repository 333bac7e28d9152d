"""Small seeded C programs with planted bugs, aliasing and loops, whose paths can all be followed.

Each statement has a line to itself, so that findings can be compared by line. Conditions that do
nothing are there too: their coverage shows which values a variable can have.
"""
import random
from collections.abc import Callable

HEAD = """#include <assert.h>
#include <klee/klee.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>
unsigned char in[6];
int g0, g1 = 2, table[4] = {1, 0, 3, 2};
struct { int count; char tag; short size; } record;
int *kept, *shared = &g0;
"""


class Writer:
    def __init__(self, seed: int) -> None:
        self.draw = random.Random(seed)
        self.lines: list[str] = []
        self.functions = 0
        self.in_main = False
        self.loops = 0
        self.bug_rate = self.draw.choice([0, 0, 1, 3])

    def pick(self, *choices: str) -> str:
        return self.draw.choice(choices)

    def small(self) -> str:
        return str(self.draw.randrange(5))

    def byte(self) -> str:
        index = self.pick("i", self.small()) if self.loops else str(self.draw.randrange(6))
        return f"in[{index}]" if self.in_main or self.draw.random() < 0.15 else "x"

    def place(self) -> str:
        local = ["a", "b", "*p", "q[0]"] * 3
        if not self.in_main and self.draw.random() < 0.8:
            return self.pick(*local)
        return self.pick(*local, "g0", "g1", "*shared", "record.count", "record.tag", "record.size",
                         f"table[{self.draw.randrange(4)}]", f"table[{self.pick('a', 'b')} & 3]")

    def value(self, depth: int = 1) -> str:
        kind = self.draw.random()
        if depth and kind < 0.35:
            operator = self.pick("+", "+", "-", "&", "^", "|", "==", "<")
            return f"({self.value(depth - 1)} {operator} {self.value(depth - 1)})"
        if kind < 0.45:
            return f"({self.byte()} & 3)"
        return self.place() if kind < 0.75 else self.small()

    def condition(self) -> str:
        kind = self.draw.random()
        if kind < 0.12:
            return f"({self.condition()} {self.pick('&&', '||')} {self.condition()})"
        if kind < 0.67:
            return " ".join([self.byte(), self.pick("<", "==", ">", "&"),
                             self.pick("1", "2", "64", "99")])
        if kind < 0.7:
            return f"{self.byte()} {self.pick('<', '==')} {self.byte()}"
        if kind < 0.73:
            return self.pick("p == q", "p == shared", "p != &g1")
        return f"{self.value()} {self.pick('==', '<', '>', '!=')} {self.small()}"

    def pointer(self) -> str:
        if not self.in_main:
            return self.pick("p", "q", "&g1", "table")
        return self.pick("&g0", "&g1", "table", "table + 1", "table + 2", "local", "local + 1",
                         "local + 2", "heap", "heap + 1", "p", "&record.count")

    def block(self, opening: str, depth: int, closing: str = "}") -> None:
        self.lines.append(opening)
        for _ in range(self.draw.randint(1, 2)):
            self.statement(depth - 1)
        self.lines.append(closing)

    def branch(self, depth: int) -> None:
        self.block(f"if ({self.condition()}) {{", depth)
        if self.draw.random() < 0.5:
            self.block("else {", depth)

    def loop(self, depth: int) -> None:
        limit = self.pick("2", "3", "3", f"({self.byte()} & 3)")
        self.loops += 1
        self.block(f"for (int i = 0; i < {limit}; i++) {{", depth)
        self.loops -= 1

    def switch(self, depth: int) -> None:
        self.block(f"switch ({self.pick(self.byte(), self.value())}) {{ case 1: ;", depth,
                   self.pick("break;", ""))
        self.block("case 2: case 3: ;", depth, "break;")
        self.block("default: ;", depth)

    def calls(self, _depth: int) -> None:
        """One function on several inputs, as a summary needs."""
        name, second = f"f{self.draw.randrange(self.functions)}", self.pointer()
        for _ in range(3):
            first = self.pick("local", "local + 1", "local + 2", "heap", second)
            self.lines.append(f"{self.pick('a +=', 'b =', '')} "
                              f"{name}({self.byte()}, {first}, {second});")

    def asked_merge(self, depth: int) -> None:
        self.block("klee_open_merge();", depth, "klee_close_merge();")

    def call(self) -> str:
        if not self.functions:
            return f"a = {self.value()};"
        argument = self.pick(self.byte(), self.byte(), self.byte(), self.value())
        callee = self.draw.randrange(self.functions)
        call = f"f{callee}({argument}, {self.pointer()}, {self.pointer()})"
        return self.pick(f"a = {call};", f"b += {call};", f"{call};", f"if ({call} == 1) b++;")

    def bug(self) -> str:
        return self.pick(
            f"assert({self.value()} != {self.small()});", f"a = 7 / ({self.value()} - 3);",
            f"b = table[{self.value()}];", f"p[{self.value()}] = 1;", f"a = q[{self.small()}];",
            f"a = 0x7ffffffc + {self.value()};", f"b = 1 << (29 + {self.value()});",
            "if (unset) b++;", "if (unset) b++;", "unset = a;", "unset = 1;", "p = 0;",
            "free(kept);", "kept = malloc(8);", "kept = 0;", "if (kept) *kept = 1;",
            *["free(heap);", "heap = malloc(16);", "heap = 0; exit(0);"] * self.in_main)

    def simple(self) -> str:
        kind = self.draw.random()
        if kind < 0.06 * self.bug_rate:
            return self.bug()
        kind = self.draw.random()
        if kind < 0.4:
            return f"{self.place()} {self.pick('=', '=', '+=', '^=')} {self.value()};"
        if kind < 0.5:
            return self.pick("a++;", "b++;", "(*p)++;")
        if kind < 0.72:
            return self.call()
        if kind < 0.85:
            return f"if ({self.place()} == {self.small()}) ignored = 1;"
        return self.pick(
            f"p = {self.pointer()};", f"q = {self.pointer()};", "memcpy(p, q, p == q ? 0 : 1);",
            f"memset(q, {self.small()}, 2);", f"if ({self.condition()}) return {self.value()};",
            f"if ({self.condition()}) "
            f"{self.pick('break', 'continue') if self.loops else 'exit(1)'};",
            *[f"putchar('a' + ({self.value()} & 7));", f"tine_assume({self.byte()} != 2);",
              f"shared = {self.pointer()};", "b = !memchr(in, 1, 2);",
              "free(calloc(1, (a & 3) + 1));"] * self.in_main)

    def statement(self, depth: int) -> None:
        shapes: list[Callable[[int], None]] = [*[self.branch] * 6, *[self.loop] * 2, self.switch]
        if depth and self.draw.random() < 0.3 + 0.15 * depth:
            shapes.extend([self.asked_merge, self.calls, self.calls] * self.in_main)
            self.draw.choice(shapes)(depth)
        else:
            self.lines.append(self.simple())

    def body(self, least: int, most: int) -> None:
        self.lines.append("int a = 0, b = 1, unset; volatile int ignored;")
        for _ in range(self.draw.randint(least, most)):
            self.statement(2)

    def program(self) -> str:
        for number in range(self.draw.randint(1, 3)):
            self.lines.append(f"__attribute__((noinline)) int f{number}(int x, int *p, int *q) {{")
            self.body(0, 2)
            self.branch(1)
            self.lines += [f"return {self.value()};", "}"]
            self.functions += 1
        self.in_main = True
        self.lines += ["int main(void) {", "TINE_SYMBOLIC(in);",
                       "int local[4] = {0}, *heap = calloc(4, sizeof *heap), "
                       "*p = local, *q = table;",
                       "table[3] += f0(in[5], local + 3, heap + 3) & 1;"]
        self.body(3, 7)
        for place in self.draw.sample(["a", "b", "*p", "g0", "g1", "table[1]", "local[1]"], 3):
            self.lines.append(f"if ({place} == {self.small()}) ignored = 1;")
        self.lines += ["free(heap);", f"return {self.pick('0', 'a & 7')};", "}"]
        return HEAD + "\n".join(self.lines) + "\n"


def random_program(seed: int) -> str:
    return Writer(seed).program()
