"""Random C programs with one planted fault, or none.

A program is several scenes, each a function of the input `n`. A scene has a faulty form, which
goes wrong for one value of `n` on the line that ends in FAULT, and a clean form that only just
avoids that.
"""
from dataclasses import dataclass
from random import Random
from typing import Callable

INPUTS = 8
FAULT = "// fault"
HEADER = """#include <assert.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static volatile long sink;
"""
MAIN = f"""#ifdef NATIVE
int main(void) {{ for (int n = 0; n < {INPUTS}; n++) run(n); }}
#else
#include <tine.h>
int main(void) {{ run(tine_range(0, {INPUTS}, "n")); }}
#endif
"""
INTEGERS = ["char", "short", "int", "long", "unsigned char", "unsigned", "uint64_t"]


class Scene:
    """`@` in its text becomes its own name. `over` is 1 where it is to go wrong, and else 0."""

    def __init__(self, random: Random, is_faulty: bool):
        self.random = random
        self.is_faulty = is_faulty
        trigger = random.randrange(INPUTS)
        value = trigger if is_faulty else INPUTS + trigger
        self.over = random.choice([f"(n == {value})", f"((n ^ {value}) == 0)",
                                   f"(n * 3 + 1 == {value * 3 + 1})"])
        self.type = random.choice(INTEGERS)
        self.count = random.randint(2, 40)
        self.outside: list[str] = []
        self.body: list[str] = []
        self.ending: list[str] = []

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def add(self, *lines: str) -> None:
        self.body += lines

    def fault(self, line: str, before: str = "") -> None:
        """`before` opens a helper function that holds the line."""
        marked = line + (" " + FAULT if self.is_faulty else "")
        if before:
            self.outside += [before + " {", marked, "}"]
        else:
            self.body.append(marked)

    def object(self, type_name: str, count: int, name: str = "data") -> str:
        """Zeroed memory on the stack, on the heap or in a static variable."""
        storage = self.pick("stack", "heap", "static")
        if storage == "heap":
            self.add(f"{type_name} *{name} = calloc({count}, sizeof *{name});")
            self.ending.append(f"free({name});")
        elif storage == "stack":
            self.add(f"{type_name} {name}[{count}];", f"memset({name}, 0, sizeof {name});")
        else:
            name = f"@_{name}"
            self.outside.append(f"static {type_name} {name}[{count}];")
        return name

    def access(self, pointer: str, index: str) -> None:
        """Reads or writes an element: at once, through a variable, or in a helper."""
        form = self.pick("sink = {};", "{} = 1;")
        way = self.pick("index", "pointer", "helper", "loop")
        if way == "index":
            self.fault(form.format(f"{pointer}[{index}]"))
        elif way == "pointer":
            self.add(f"{self.type} *element = {pointer} + ({index});")
            self.fault(form.format("*element"))
        elif way == "helper":
            self.fault(form.format("at[i]"), f"static void @_use({self.type} *at, long i)")
            self.add(f"@_use({pointer}, {index});")
        else:
            self.add(f"for (long i = {index}; i == {index}; i++)")
            self.fault("  " + form.format(f"{pointer}[i]"))

    def record(self, member: str) -> str:
        """An object with the member `part` between others."""
        first = self.pick("", f"{self.pick(*INTEGERS)} before;")
        self.outside.append(f"struct @_record {{ {first} {member}; long after[4]; }};")
        if self.random.randrange(3):
            return self.object("struct @_record", 2) + self.pick("[0].part", "[n & 1].part")
        self.outside.append("static struct @_record @_one;")
        return "@_one.part"

    def text(self, name: str) -> str:
        lines = [*self.outside, "static void @(int n) {", *self.body, *self.ending, "}", ""]
        return "\n".join(lines).replace("@", name)


@dataclass
class Form:
    kind: str
    sanitizer: str  # that is to be asked; it may still see nothing
    write: Callable[[Scene], None]


FORMS: list[Form] = []
Writer = Callable[[Scene], None]


def form(kind: str, sanitizer: str = "address") -> Callable[[Writer], Writer]:
    def register(write: Writer) -> Writer:
        FORMS.append(Form(kind, sanitizer, write))
        return write
    return register


@form("out-of-bounds")
def past_object(s: Scene) -> None:
    s.access(s.object(s.type, s.count), s.pick(f"{s.count - 1} + {s.over}", f"0 - {s.over}"))


@form("out-of-bounds")
def past_member(s: Scene) -> None:
    s.access(s.record(f"{s.type} part[{s.count}]"), f"{s.count - 1} + {s.over}")


@form("out-of-bounds")
def past_row(s: Scene) -> None:
    s.outside.append(f"typedef {s.type} @_row[{s.count}];")
    s.access(s.object("@_row", 3) + s.pick("[1]", "[n & 1]"), f"{s.count - 1} + {s.over}")


@form("out-of-bounds")
def past_in_libc(s: Scene) -> None:
    to = s.pick("member", "object")
    to = s.record(f"char part[{s.count}]") if to == "member" else s.object("char", s.count)
    s.add("char text[64] = {0};", f"size_t length = {s.count - 1} + {s.over};",
          "memset(text, 'x', length);")
    s.fault(s.pick(f"strcpy({to}, text);", f"memcpy({to}, text, length + 1);",
                   f"memset({to}, 0, length + 1);", f'sprintf({to}, "%s", text);',
                   f"strncpy({to}, text, length + 1);", f'sscanf(text, "%s", {to});',
                   f"memmove(text, {to}, length + 1);"))


@form("out-of-bounds")
def wrapped_index(s: Scene) -> None:
    data = s.object(s.pick("int", "long"), s.count)
    s.fault(f"sink = {data}[((size_t){s.over} << 62) + 1];")


@form("out-of-bounds")
def missing_argument(s: Scene) -> None:
    count, kind = s.random.randint(0, 10), s.pick("int", "double", "long")
    s.fault(f"va_list list; va_start(list, count); while (count--) sink = va_arg(list, {kind}) > 0;"
            " va_end(list);", "static void @_take(int count, ...)")
    s.add(f"@_take({count} + {s.over}{f', ({kind})1' * count});")


@form("null-dereference")
def null(s: Scene) -> None:
    s.add(f"{s.type} own[2] = {{0}}, *maybe = {s.over} ? NULL : own;")
    s.fault(s.pick("sink = *maybe;", "*maybe = 1;", "sink = strlen((char *)maybe);"))


@form("use-after-free")
def after_free(s: Scene) -> None:
    s.add(f"{s.type} *block = calloc({s.count}, sizeof *block), *kept = block;",
          f"if ({s.over}) " + s.pick("free(block), block = NULL;", "block = realloc(block, 999);"))
    s.access("kept", str(s.count // 2))
    s.add("free(block);")


@form("use-after-return")
def after_scope(s: Scene) -> None:
    s.add(f"{s.type} outer[2] = {{0}}, *kept = outer;")
    way = s.pick("block", "literal", "return", "turn")
    if way == "block":
        s.add(f"{{ {s.type} inner[2] = {{0}}; if ({s.over}) kept = inner; }}")
    elif way == "literal":
        s.add(f"if ({s.over}) {{ kept = ({s.type}[]){{1, 2}}; }}")
    elif way == "return":
        s.outside.append(f"static void @_leak({s.type} **to) {{ {s.type} own[2] = {{0}};"
                         " *to = own; }")
        s.add(f"if ({s.over}) @_leak(&kept);")
    else:
        s.add(f"for (int turn = 0; turn < 2; turn++) {{ {s.type} cell[2] = {{0}};")
        s.fault("sink = kept[1];")
        s.add(f"if ({s.over}) kept = cell; }}")
        return
    s.access("kept", "1")


@form("double-free")
def double_free(s: Scene) -> None:
    s.add(f"char *block = malloc({s.count});", f"if ({s.over}) free(block);")
    s.fault(s.pick("free(block);", "free(realloc(block, 100));"))


@form("invalid-free")
def invalid_free(s: Scene) -> None:
    s.add(f"char *block = malloc({s.count}); static char fixed[8];")
    s.fault(f"free({s.over} ? {s.pick('block + 1', 'fixed')} : block);")


@form("read-only-write")
def read_only(s: Scene) -> None:
    s.add(f'char own[] = "text", *text = {s.over} ? (char *)"text" : own;')
    s.fault("text[n & 3] = 0;")


@form("invalid-call")
def wrong_type(s: Scene) -> None:
    other = s.pick("double a", "long a", "int a, int b", "float a", "char *a")
    s.outside += ["static int @_right(int a) { return a; }",
                  f"static int @_wrong({other}) {{ return 0; }}"]
    s.add(f"int (*call)(int) = {s.over} ? (int (*)(int))@_wrong : @_right;")
    s.fault("sink = call(n);")


@form("stack-overflow")
def deep(s: Scene) -> None:
    s.outside.append(f"static int @_dive(int depth) {{ volatile char room[{s.count * 1000}];"
                     " room[0] = 0; return depth ? @_dive(depth - 1) + room[0] : 0; }"
                     + (" " + FAULT if s.is_faulty else ""))
    s.add(f"sink = @_dive({s.over} ? 100000 : 3);")


@form("memory-leak")
def leak(s: Scene) -> None:
    s.fault("return " + s.pick(f"malloc({s.count});", f"calloc(2, {s.count});", 'strdup("text");'),
            "static void *@_make(void)")
    s.add("void *volatile block = @_make();", f"if (!{s.over}) free(block);", "block = NULL;")


@form("uninitialised-read", "memory")
def unset(s: Scene) -> None:
    place = s.pick("scalar", "array[1]", "block[1]")
    s.add(f"{s.type} scalar, array[2], *block = malloc(2 * sizeof *block);",
          f"if (!{s.over}) {place} = 1;", f"{s.type} copy = {place};")
    s.fault(s.pick("if (copy) sink = 1;", "switch (copy) { case 1: sink = 1; }"))
    s.add("free(block);")


@form("division-by-zero")
def division(s: Scene) -> None:
    s.fault(f"sink = ({s.type})100 {s.pick('/', '%')} ({s.type})(1 - {s.over});")


@form("signed-overflow")
def overflow(s: Scene) -> None:
    kind, limit, bits = s.random.choice([("int", "INT", 32), ("long", "LONG", 64)])
    s.add(f"{kind} most = {limit}_MAX, least = {limit}_MIN, one = 1;")
    s.fault("sink = " + s.pick(
        f"most + {s.over};", f"least - {s.over};", f"(most / 2 + {s.over}) * 2;",
        f"-(least + !{s.over});", f"one << ({bits - 2} + {s.over});", f"(0 - {s.over}) << 3;",
        f"{s.over} ? {limit}_MAX + 1 : 0;", f"{s.over} ? ({kind})1 << {bits - 1} : one;"))


@form("invalid-shift")
def shift(s: Scene) -> None:
    kind, bits = s.random.choice([("unsigned", 32), ("uint64_t", 64)])
    s.fault(f"sink = ({kind})n {s.pick('<<', '>>')} "
            + s.pick(f"({bits - 1} + {s.over});", f"(0 - {s.over});"))


@form("unreachable")
def unreachable(s: Scene) -> None:
    s.fault(f"if ({s.over}) __builtin_unreachable();")


@form("assertion")
def assertion(s: Scene) -> None:
    s.fault(f"assert(!{s.over});")


@form("abort")
def abort(s: Scene) -> None:
    s.fault(f"if ({s.over}) abort();")


@form("hang")
def hang(s: Scene) -> None:
    s.fault(f"for (volatile int spins = {s.over}; spins;) sink = 0;")


@form("overlapping-copy")
def overlap(s: Scene) -> None:
    data = s.object("char", 100)
    s.add(f"memset({data}, 0, 100);", f"memset({data}, 'x', {s.count - 1});",
          f"char *to = {data} + {s.count} - {s.over};")
    s.fault(s.pick(f"memcpy(to, {data}, {s.count});", f"strcpy(to, {data});",
                   f"strncpy(to, {data}, {s.count});", f'sprintf(to, "%s", {data});'))


@form("misaligned-access")
def misaligned(s: Scene) -> None:
    kind = s.pick("short", "int", "long", "double")
    s.add(f"{kind} *at = ({kind} *)((char *){s.object('long', 4)} + 8 + {s.over});")
    s.fault(s.pick("sink = *at > 0;", "*at = 1;"))


@form("float-cast-overflow")
def float_cast(s: Scene) -> None:
    kind, most = s.random.choice([("signed char", 127), ("unsigned short", 65535),
                                  ("int", 2**31 - 1), ("unsigned", 2**32 - 1)])
    s.add(f"double real = {most}.5 + {s.over};")
    s.fault(f"sink = ({kind})real;")


@form("pointer-overflow")
def pointer_overflow(s: Scene) -> None:
    s.add(f"{s.type} *start = {s.object(s.type, s.count)};")
    s.fault(s.pick(f"if (start + 1 + (size_t)(0 - {s.over}) > start) sink = 1;",
                   f"if (start - ((size_t){s.over} << 59) < start) sink = 1;"))


@form("invalid-pointer-pair")
def pair(s: Scene) -> None:
    first, second = s.object("char", s.count), s.object("char", s.count, "other")
    s.add(f"char *start = {first}, *end = {s.over} ? {second} : {first} + 1;")
    s.fault(s.pick("sink = end - start;", "sink = end < start;", "if (end >= start) sink = 1;"))


@form("invalid-builtin")
def builtin(s: Scene) -> None:
    s.fault(f"sink = __builtin_{s.pick('clz', 'ctz', 'clzl', 'ctzll')}(!{s.over});")


@form("invalid-vla-size")
def array_length(s: Scene) -> None:
    s.fault(f"{s.type} array[1 - {s.pick('1', '2')} * {s.over}];")
    s.add("sink = sizeof array;")


@form("invalid-value")
def boolean(s: Scene) -> None:
    s.add(f"bool flag; unsigned char byte = 1 + {s.over};", "memcpy(&flag, &byte, 1);")
    s.fault("sink = flag;")


@form("data-race", "thread")
def race(s: Scene) -> None:
    s.outside += ["static int @_shared; static atomic_int @_ready;",
                  "static void *@_work(void *is_weak) { @_shared = 1; if (is_weak)"
                  " atomic_store_explicit(&@_ready, 1, memory_order_relaxed);"
                  " else atomic_store(&@_ready, 1); return NULL; }"]
    s.add("pthread_t thread; @_ready = 0;", f"void *is_weak = {s.over} ? &thread : NULL;",
          "pthread_create(&thread, NULL, @_work, is_weak);", "while (!@_ready) {}")
    s.fault("sink = @_shared;")
    s.add("pthread_join(thread, NULL);")


@form("thread-misuse", "thread")
def misuse(s: Scene) -> None:
    s.add("pthread_mutex_t lock;", "pthread_mutex_init(&lock, NULL);")
    if s.random.randrange(2):
        s.add(f"if (!{s.over}) pthread_mutex_lock(&lock);")
        s.fault("pthread_mutex_unlock(&lock);")
    else:
        s.add(f"if ({s.over}) pthread_mutex_lock(&lock);")
        s.fault("pthread_mutex_destroy(&lock);")


@dataclass
class Program:
    text: str
    planted: Form | None
    line: int


def generate(seed: int) -> Program:
    """Seeds take the forms in turn, and every fifth leaves its program clean."""
    random = Random(seed)
    planted = FORMS[(seed - seed // 5) % len(FORMS)] if seed % 5 else None
    scenes = [(other, False) for other in random.sample(FORMS, random.randint(3, 6))]
    if planted:
        scenes.insert(random.randint(0, len(scenes)), (planted, True))
    text = HEADER
    for number, (chosen, is_faulty) in enumerate(scenes):
        scene = Scene(random, is_faulty)
        chosen.write(scene)
        text += scene.text(f"scene{number}")
    calls = " ".join(f"scene{number}(n);" for number in range(len(scenes)))
    text += f"static void run(int n) {{ {calls} }}\n{MAIN}"
    return Program(text, planted, text[:text.find(FAULT)].count("\n") + 1 if planted else 0)
