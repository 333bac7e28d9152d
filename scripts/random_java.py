"""Seeded Java 17 programs that have no input, always end normally, and print what they compute.

Loops have small bounds, and every call burns fuel, so any method may call any other. An exception
is printed and the program goes on. Numbers in the output say which statement printed them.
"""
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from java_grammar import (ARRAYS, BOX, CHANGES, CHOICES, CONTAINERS, HEAD, HELPERS, INTEGRAL,
                          LANGUAGE, LIBRARY, NUMERIC, OPERATORS, PRIMITIVE, REFERENCES, WIDER,
                          Rules, leaves, spelling)

SCALARS = [*PRIMITIVE, "int", "int", "long", "String"]
VALUES = [*SCALARS, *SCALARS, *BOX.values(), "Object", "Base", "Shape", "Color"]
STORED = [*dict.fromkeys(VALUES), *ARRAYS, *CONTAINERS, "BigInteger"]
COLORS = ["RED", "GREEN", "BLUE", "BLACK"]
HOLE = re.compile(r"@\{([\w,]*)([:!])(\w+)\}|@(\w+)#?")


@dataclass(frozen=True)
class Variable:
    kind: str
    name: str
    mode: str = "mutable"  # or "final", "counter" or "field"


@dataclass(frozen=True)
class Method:
    name: str
    parameters: list[str]
    result: str


@dataclass(frozen=True)
class Scope:
    variables: list[Variable] = field(default_factory=list)
    forms: tuple[tuple[str, str], ...] = ()
    jumps: tuple[str, ...] = ()
    pure: bool = False


def holes(kinds: Sequence[str]) -> str:
    return ", ".join("@" + kind for kind in kinds)


def bounded(kind: str, value: str) -> str:
    """What is stored must not grow with each round of a loop."""
    return {"String": f"Main.clip({value})", "BigInteger": f"{value}.remainder(Main.LIMIT)",
            "StringBuilder": f"new StringBuilder(Main.clip({value}.toString()))"}.get(kind, value)


class Expressions:
    def __init__(self, seed: int) -> None:
        self.draw = random.Random(seed)
        self.count = 0
        self.scope = Scope()
        self.leaves = leaves()
        self.own: Rules = defaultdict(list)
        self.places: Rules = defaultdict(list)
        self.library = self.draw.random() < 0.7
        self.tables = [*[OPERATORS] * self.draw.randint(2, 6), *[LANGUAGE, self.own] * 2,
                       *[LIBRARY] * (2 * self.library), *[REFERENCES] * self.draw.randint(0, 1)]

    def pick(self, *choices: str) -> str:
        return self.draw.choice(choices)

    def chance(self, share: float) -> bool:
        return self.draw.random() < share

    def name(self, prefix: str) -> str:
        self.count += 1
        return f"{prefix}{self.count}"

    @contextmanager
    def within(self, scope: Scope, *added: Variable) -> Iterator[None]:
        outer, self.scope = self.scope, replace(scope, variables=[*scope.variables, *added])
        yield
        self.scope = outer

    def captured(self) -> Scope:
        return Scope([v for v in self.scope.variables if v.mode in ("final", "field")],
                     pure=self.scope.pure)

    def fill(self, form: str, depth: int = 2) -> str:
        def expand(hole: re.Match[str]) -> str:
            if hole[4]:
                return self.expression(hole[4], depth)
            return self.function(hole[1].split(",") if hole[1] else [], hole[3], hole[2] == "!")
        return HOLE.sub(expand, re.sub("`(.*?)`", lambda m: self.pick(*m[1].split(" ")), form))

    def function(self, kinds: list[str], result: str, pure: bool) -> str:
        parameters = [Variable(kind, self.name("p"), "final") for kind in kinds]
        scope = Scope(pure=True) if pure else self.captured()
        unboxed = [Variable("int", f"((int) {v.name})", "final")
                   for v in parameters if v.kind == "Integer"]
        with self.within(scope, *parameters, *unboxed):
            body = self.expression(result, 2 if pure else 1)
        return f"({', '.join(v.name for v in parameters)}) -> {body}"

    def place(self, kind: str, depth: int) -> str:
        names = [v.name for v in self.scope.variables
                 if v.kind == kind and v.mode in ("mutable", "field")]
        if names and self.chance(0.5):
            return self.pick(*names)
        return self.fill(self.pick(*self.places[kind]), min(depth, 1))

    def leaf(self, kind: str) -> str:
        names = [v.name for v in self.scope.variables if v.kind == kind]
        if names and self.chance(0.6):
            return self.pick(*names)
        if kind in STORED and self.places and not self.scope.pure and self.chance(0.5):
            return f"Main.the_{kind}"
        return self.fill(self.pick(*self.leaves[kind]), 0)

    def expression(self, kind: str, depth: int) -> str:
        match kind:
            case "id":
                return self.name("")
            case "digits":
                return str(self.draw.randrange(10 ** self.draw.randint(1, 4)))
            case "bits32" | "bits64":
                return hex(self.draw.getrandbits(int(kind[4:])))
        if kind.startswith("place_"):
            return self.place(kind[6:], depth)
        if kind in CHOICES:
            return self.fill(self.pick(*CHOICES[kind]), depth)
        tables = [table[kind] for table in ([OPERATORS] if self.scope.pure else self.tables)
                  if table.get(kind)]
        if depth <= 0 or not tables or self.chance(0.15 if kind in SCALARS else 0.4):
            return self.leaf(kind)
        if kind in SCALARS and not self.scope.pure:
            forms = [form for result, form in self.scope.forms if result == kind]
            if forms and self.chance(0.3):
                return self.fill(self.pick(*forms), depth - 1)
            if self.chance(0.06):
                return self.draw.choice([self.pattern, self.switch_value])(kind, depth - 1)
        return self.fill(self.pick(*self.draw.choice(tables)), depth - 1)

    def pattern(self, kind: str, depth: int) -> str:
        tested, name = self.pick("String", "Integer", "Double", "Base", "Shape"), self.name("b")
        subject = self.fill(f"`@Object (Object)@{tested}`", depth)
        with self.within(self.scope, Variable(tested, name, "counter")):
            matched = self.fill(f"` &&@boolean` ? @{kind}", depth)
        return f"({subject} instanceof {tested} {name} {matched} : {self.expression(kind, depth)})"

    def cases(self, depth: int) -> tuple[str, list[str]]:
        """A switch's subject and labels."""
        keys = self.draw.choice([
            [str(key) for key in range(-2, 5)], COLORS, ['"Aa"', '"BB"', '"a"', '"one"', '""'],
            ["Integer.MIN_VALUE", "-1000", "-1", "0", "2", "255", "65536", "Integer.MAX_VALUE"],
            ["'a'", "'Z'", "'0'", "'7'", "'\\uffff'"]])
        subject = {"-": "@int % 5", "R": "@Color", '"': "@String", "I": "`@int @Integer`",
                   "'": "@char"}[keys[0][0]]
        labels = self.draw.sample(keys, self.draw.randint(2, 4))
        if self.chance(0.3):
            labels[:2] = [", ".join(labels[:2])]
        return self.fill(subject, depth), [f"case {label}" for label in labels] + ["default"]

    def switch_value(self, kind: str, depth: int) -> str:
        subject, labels = self.cases(depth)
        forms = [f"@{kind};", f"{{ Main.say(@id, @number); yield @{kind}; }}"]
        arms = " ".join(f"{label} -> {self.fill(self.pick(*forms), 0)}" for label in labels)
        return f"(({kind}) switch ({subject}) {{ {arms} }})"


class Statements(Expressions):
    def show(self, kind: str, value: str) -> str:
        if kind in ARRAYS:
            value = f"Arrays.{'toString' if kind[:-1] in PRIMITIVE else 'deepToString'}({value})"
        return f"Main.say({self.name('')}, {'(Object) ' * (kind in BOX.values())}{value});"

    def declaration(self) -> str:
        kind, mode = self.pick(*VALUES, *STORED), self.pick("mutable", "mutable", "final")
        name, value = self.name("v"), bounded(kind, self.expression(kind, 2))
        self.scope.variables.append(Variable(kind, name, mode))
        return f"{'final ' * (mode == 'final')}{spelling(kind)} {name} = {value};"

    def assignment(self) -> str:
        kind = self.pick(*VALUES, *VALUES, *STORED)
        if kind in NUMERIC and self.chance(0.6):
            operators = "+= -= *= /= %=" + " &= |= ^= <<= >>= >>>=" * (kind in INTEGRAL)
            operand = "@integral" if kind in INTEGRAL else "@number"
            return self.fill(f"@place_{kind} `{operators}` `{operand} @digits`;")
        if kind == "String" and self.chance(0.5):
            return self.fill("Main.say(@id, (new String[] {@String})[0] += @anything);")
        return self.fill(f"@place_{kind} = {bounded(kind, '@' + kind)};")

    def simple(self) -> str:
        kind = self.draw.random()
        if kind < 0.3:
            shown = self.pick(*VALUES, *VALUES, *STORED)
            return self.show(shown, self.expression(shown, 3))
        if kind < 0.55:
            return self.assignment()
        if kind < 0.7:
            return self.declaration()
        if kind < 0.8 and self.library:
            container = self.pick(*CONTAINERS)
            return self.fill(f"@{container}.{self.pick(*CHANGES[container])};", 1)
        if kind < 0.88 and self.scope.jumps:
            return self.fill(f"if (@boolean) {self.pick(*self.scope.jumps)};")
        return self.fill(self.pick(
            "System.out.println(`@number @number @boolean`);", "@place_int`++ --`;",
            'System.out.println(@integral + " `\\u00fcber \\u4e16\\u754c \\ud83d\\ude00`");',
            "@Objects[@index] = @anything;", "Main.trace(@id, `@long @double @int`);",
            "if (@boolean && @boolean) throw new `Failure IllegalStateException`(@String);",
            "assert Main.fuel < 1000 : @String;", *self.own["statement"][-3:]))

    def block(self, depth: int, *added: Variable, jumps: Sequence[str] = (), end: str = "") -> str:
        with self.within(replace(self.scope, jumps=(*self.scope.jumps, *jumps)), *added):
            lines = [self.statement(depth - 1) for _ in range(self.draw.randint(1, 2))]
            lines += [self.show(v.kind, v.name) for v in added if v.mode == "final"]
            return "\n".join(["{", *lines, self.fill(end) + "}"])

    def branch(self, depth: int) -> str:
        first = self.fill("if (@boolean) ") + self.block(depth)
        return first + (" else " + self.block(depth) if self.chance(0.5) else "")

    def loop(self, depth: int) -> str:
        label, name = self.name("loop"), self.name("i")
        jumps = ["break", "continue", f"break {label}", f"continue {label}"]
        if self.chance(0.3):
            kind = self.pick(*PRIMITIVE, "String", "ints")
            items = "List.of(@int, @int)" if kind == "int" else f"@{kind}s"
            return (self.fill(f"{label}: for ({spelling(kind)} {name} : {items}) ", 1)
                    + self.block(depth, Variable(kind, name, "final"), jumps=jumps))
        test = self.fill("`2 3 (@int&3)`` &&@boolean`", 1)
        body = self.block(depth, Variable("int", name, "counter"), jumps=jumps)
        return self.pick(f"{label}: for (int {name} = 0; {name} < {test}; {name}++) {body}",
                         f"int {name} = 0;\n{label}: while ({name}++ < {test}) {body}",
                         f"int {name} = 0;\n{label}: do {body} while (++{name} < {test});")

    def switch(self, depth: int) -> str:
        subject, labels = self.cases(2)
        self.draw.shuffle(labels)
        arrow = self.chance(0.3)
        arms = [f"{label} -> {self.block(depth - 1)}" if arrow else
                f"{label}: {self.block(depth - 1)}{self.pick('', ' break;')}" for label in labels]
        return "\n".join([f"switch ({subject}) {{", *arms, "}"])

    def handler(self, kinds: str) -> str:
        name = self.name("e")
        return f" catch ({kinds} {name}) {{ Main.caught({self.name('')}, {name}); }}"

    def attempt(self, depth: int) -> str:
        resources = [self.fill(f"Resource {self.name('r')} = new Resource(@int, @boolean)", 1)
                     for _ in range(self.draw.choice([0, 0, 1, 2]))]
        checked = self.chance(0.4)
        text = "try " + f"({'; '.join(resources)}) " * bool(resources)
        text += self.block(depth, end="Main.check(@boolean, @long);\n" * checked)
        if checked:
            text += self.handler(self.pick("Checked", "Checked | Failure", "Exception"))
        elif self.chance(0.6):
            text += self.handler(self.pick("ArithmeticException | IndexOutOfBoundsException",
                                           "RuntimeException", "Failure", "ArrayStoreException"))
        elif not resources:
            return f"{text} finally {self.block(depth - 1)}"
        return text + (f" finally {self.block(depth - 1)}" if self.chance(0.5) else "")

    def locked(self, depth: int) -> str:
        return self.fill("synchronized (`Main.class @Base @ints`) ", 1) + self.block(depth)

    def labelled(self, depth: int) -> str:
        label = self.name("block")
        return f"{label}: {self.block(depth, jumps=[f'break {label}'])}"

    def closure(self, depth: int) -> str:
        """A lambda, an anonymous class or a local class, which captures what is in scope."""
        kind, result, name = self.pick(*SCALARS), self.pick(*SCALARS), self.name("Local")
        parameter = Variable(kind, self.name("p"))
        with self.within(self.captured()):
            body = self.block(depth, parameter, jumps=[f"return @{result}"],
                              end=f"return @{result};\n")
        function = f"Function<{BOX.get(kind, kind)}, {BOX.get(result, result)}>"
        apply = f"{result} apply({kind} {parameter.name}) {body}"
        interface = f"interface {name} {{ {result} apply({kind} x); }}\n{name} the{name} = "
        return self.pick(
            f"{interface}{parameter.name} -> {body};",
            f"{interface}new {name}() {{\npublic {apply}\n}};",
            f"class {name} {{\n{apply}\n}}\n{function} the{name} = new {name}()::apply;",
            f"class {name} {{\n{apply}\n}}\nvar the{name} = ((Supplier<{name}>) {name}::new).get();"
        ) + "\n" + self.show(result, self.fill(f"the{name}.apply(@{kind})"))

    def statement(self, depth: int) -> str:
        shapes: list[Callable[[int], str]] = [*[self.branch, self.loop, self.attempt] * 3,
                                              *[self.switch, self.closure] * 2, self.locked,
                                              self.labelled]
        return self.draw.choice(shapes)(depth) if depth > 0 and self.chance(0.5) else self.simple()

    def guarded(self, depth: int) -> str:
        return f"try {self.block(depth)}{self.handler('RuntimeException | LinkageError')}"


class Program(Statements):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.interfaces: list[str] = []

    def kinds(self, most: int, among: Sequence[str] = VALUES) -> list[str]:
        return [self.pick(*among) for _ in range(self.draw.randint(0, most))]

    def signature(self, most: int = 3) -> Method:
        return Method(self.name("m"), self.kinds(most), self.pick(*SCALARS, "Base", "Integer"))

    def literal(self, kind: str) -> str:
        with self.within(Scope(pure=True)):
            return self.leaf(kind)

    def offer(self, method: Method, receiver: str, reference: str = "") -> None:
        """Lets expressions call the method, directly and through a reference that adapts types."""
        self.own[method.result].append(f"{receiver}.{method.name}({holes(method.parameters)})")
        self.refer(method, f"{reference or receiver}::{method.name}", [reference] * bool(reference))

    def refer(self, method: Method, reference: str, first: list[str]) -> None:
        unboxed = {box: kind for kind, box in BOX.items()}
        kinds = first + [self.pick(kind, BOX.get(kind, unboxed.get(kind, kind)),
                                   *[BOX[k] for k in NUMERIC if kind in WIDER[k]][-1:],
                                   *[k for k in NUMERIC if kind in WIDER[k]][-1:])
                         for kind in method.parameters]
        plain = unboxed.get(method.result, method.result)
        result = self.pick(plain, BOX.get(plain, plain), "Object", "void", *WIDER.get(plain, []))
        name = self.name("Call")
        parameters = ", ".join(f"{kind} p{at}" for at, kind in enumerate(kinds))
        self.interfaces.append(f"interface {name} {{ {result} call({parameters}); }}")
        call = f"(({name}) {reference}).call({holes(kinds)})"
        self.own["statement" if result == "void" else result].append(
            call + ";" * (result == "void"))

    def method(self, modifiers: str, method: Method, scope: Scope) -> str:
        parameters = [Variable(kind, self.name("p"), self.pick("mutable", "mutable", "final"))
                      for kind in method.parameters]
        result = bounded(method.result, "@" + method.result)
        with self.within(replace(scope, jumps=(f"return {result}",)), *parameters):
            lines = [f"if (--Main.fuel < 0) return {self.literal(method.result)};",
                     *[f"{v.name} = {bounded(v.kind, self.expression(v.kind, 1))};"
                       for v in parameters if v.mode == "mutable" and self.chance(0.4)],
                     *[self.statement(1) for _ in range(self.draw.randint(0, 2))],
                     self.fill(f"return {result};")]
        listed = ", ".join(f"{v.kind} {v.name}" for v in parameters)
        return "\n".join([f"{modifiers} {method.result} {method.name}({listed}) {{", *lines, "}"])

    def fields(self, kinds: Sequence[str], owner: str) -> list[Variable]:
        fields = [Variable(kind, self.name("f"), "field") for kind in kinds]
        for v in fields:
            self.places[v.kind].append(f"{owner}.{v.name}")
            self.own[v.kind].append(f"{owner}.{v.name}")
        return fields

    def declare(self, modifiers: str, fields: list[Variable]) -> list[str]:
        return [f"{modifiers}{self.pick('', '', 'volatile ')}{v.kind} {v.name}"
                + self.pick(*[""] * (v.kind != "String"), f" = {self.literal(v.kind)}") + ";"
                for v in fields]

    def initialiser(self, scope: Scope) -> str:
        with self.within(scope):
            return f"static {{\nMain.say({self.name('')}, \"initialised\");\n{self.guarded(0)}\n}}"

    def hierarchy(self) -> Callable[[], list[str]]:
        """Declares Trait, Base and its subclasses. Their text is written once all is declared."""
        default, hidden, virtual = self.signature(), self.signature(), self.signature()
        static, inner = self.signature(), self.signature()
        parents = {"Base": ""}
        for number in range(self.draw.randint(2, 3)):
            parents[f"Derived{number}"] = self.pick(*parents)
        fields = self.fields(PRIMITIVE + ["String"], "@Base")
        statics = {name: self.fields(self.kinds(2, SCALARS), name) for name in parents}
        for name in list(parents)[1:]:
            self.leaves["Base"].append(f"((Base) new {name}(@int))")
            self.refer(Method("", ["int"], "Base"), f"{name}::new", [])
        self.own["Base"] += ["@Base.self()", "((Base) (Derived0) @Base)", *self.leaves["Base"]]
        self.offer(default, "((Trait) @Base)", self.pick("", "Base"))
        self.offer(virtual, "@Base", self.pick("", "Base"))
        self.offer(static, "Trait")
        self.offer(inner, "@Base.new Inner()")

        def calls(receiver: str, *methods: Method) -> tuple[tuple[str, str], ...]:
            return tuple((m.result, f"{receiver}{m.name}({holes(m.parameters)})") for m in methods)

        def overriding(method: Method, receiver: str, scope: Scope, modifiers: str) -> str:
            text = self.method(modifiers, method, scope)
            call = self.fill(calls(receiver, method)[0][1], 0)
            through = f"((Supplier<Object>) {receiver[:-1]}::toString).get()"
            shown = self.pick(call, call, *[through] * (receiver == "super."))
            return text.replace(";\n", f";\nMain.say({self.name('')}, {shown});\n", 1)

        def derived(name: str) -> list[str]:
            scope = Scope(fields, calls("super.", default) + calls("this.", virtual))
            methods = [overriding(default, "super.", scope, "public")] * self.chance(0.5)
            if parents[name] == "Base":
                methods.append(self.method(self.pick("public", "public synchronized"), virtual,
                                           scope))
            elif self.chance(0.7):
                methods.append(overriding(virtual, "super.", scope, "public"))
            with self.within(Scope(fields), Variable("int", "n", "final")):
                body = self.guarded(0)
            special = self.pick("", " implements Special")
            return [f"class {name} extends {parents[name]}{special} {{",
                    *self.declare("static ", statics[name]), self.initialiser(Scope(statics[name])),
                    f"{name}(int n) {{\nsuper(n + 1);\nif (--Main.fuel > 0) {body}\n}}",
                    f"{name} self() {{ return this; }}", *methods, "}"]

        return lambda: [
            "interface Trait {", self.fill("int MARK = Main.trace(@id, @digits);"),
            self.method("default", default, Scope(forms=calls("", hidden))),
            self.method("private", hidden, Scope()), self.method("static", static, Scope()), "}",
            "interface Special extends Trait {",
            overriding(default, "Trait.super.", Scope(), "default"), "}",
            "abstract class Base implements Trait {", *self.declare("", fields),
            *self.declare("static ", statics["Base"]), self.initialiser(Scope(statics["Base"])),
            "private final int n;", "Base(int n) { this.n = n; }", "abstract Base self();",
            f"abstract {virtual.result} {virtual.name}("
            + ", ".join(f"{kind} p{at}" for at, kind in enumerate(virtual.parameters)) + ");",
            'public String toString() { return getClass().getName() + "#" + n; }',
            "class Inner {",
            self.method("", inner, Scope([*fields, Variable("int", "Base.this.n", "final")])),
            "}", "}", *[line for name in list(parents)[1:] for line in derived(name)]]

    def records(self) -> Callable[[], list[str]]:
        """No component is an enum, whose hash is its identity."""
        method = self.signature(1)
        records = {f"Record{number}": [Variable(kind, self.name("c"), "final")
                                       for kind in self.kinds(4, [*SCALARS, "Long", "Double"])]
                   for number in range(self.draw.randint(2, 3))}
        for name, parts in records.items():
            new = f"new {name}({', '.join(bounded(v.kind, '@' + v.kind) for v in parts)})"
            self.leaves["Shape"].append(f"((Shape) {new})")
            self.own["Shape"].append(f"((Shape) {new})")
            self.own["int"].append(f"{new}.hashCode()")
            self.own["boolean"].append(f"{new}.equals({new})")
            for v in parts:
                self.own[v.kind].append(f"{new}.{v.name}()")
        self.offer(method, "@Shape", self.pick("", "Shape"))
        listed = ", ".join(f"{kind} p{at}" for at, kind in enumerate(method.parameters))
        return lambda: [
            f"sealed interface Shape permits {', '.join(records)} {{",
            f"{method.result} {method.name}({listed});", "}",
            *[f"record {name}({', '.join(f'{v.kind} {v.name}' for v in parts)}) implements Shape "
              f"{{\n{self.method('public', method, Scope(parts))}\n}}"
              for name, parts in records.items()]]

    def enum(self) -> list[str]:
        apply = Method("apply", ["int"], "int")
        scope = Scope([Variable("int", "weight()", "final")])
        constants = [f"{color}({self.literal('int')})"
                     + (f" {{\n{self.method('', apply, scope)}\n}}" if self.chance(0.3) else "")
                     for color in COLORS]
        return ["enum Color {", ",\n".join(constants) + ";", "private final int weight;",
                self.fill("Color(int weight) { this.weight = Main.trace(@id, weight); }"),
                "int weight() { return weight; }", self.method("", apply, scope), "}"]

    def section(self, name: str) -> list[str]:
        """A few are large enough for wide indices of locals, or for wide jumps."""
        lines = [f"long {self.name('pad')} = 0;" for _ in range(130 * self.chance(0.05))]
        variables = [Variable(kind, self.name("v"), self.pick("mutable", "mutable", "final"))
                     for kind in self.kinds(7, VALUES + ARRAYS)]
        lines += [f"{spelling(v.kind)} {v.name} = {self.literal(v.kind)};" for v in variables]
        with self.within(Scope(), *variables):
            for _ in range(self.draw.randint(4, 7)):
                lines += ["fuel = 12;", self.guarded(self.draw.randint(1, 3))]
        lines += [self.show(v.kind, v.name) for v in variables]
        return [f"static void {name}() {{", *lines, "}"]

    def far_jump(self) -> list[str]:
        steps = [f"x = x * {self.draw.randrange(3, 128, 2)} + {self.draw.randrange(128, 9999)};"
                 for _ in range(3800)]
        return ["static void far() {", "int x = 1;", "for (int i = 0; i < 2; i++) {", *steps, "}",
                self.show("int", "x"), "}"]

    def program(self) -> str:
        self.leaves["Color"] = [f"Color.{color}" for color in COLORS]
        for kind in STORED:
            self.places[kind].append(f"Main.the_{kind}")
            if kind + "s" in ARRAYS:
                self.places[kind].append(f"@{kind}s[@index]")
        parts = [self.hierarchy(), self.records(), self.enum]
        methods = [self.signature(5) for _ in range(self.draw.randint(2, 4))]
        for method in methods:
            self.offer(method, "Main")
        self.own["int"] += ["Trait.MARK", *["Fragile.value"] * self.chance(0.3)]
        sections = [self.name("part") for _ in range(self.draw.randint(4, 6))]
        far = self.chance(0.04)
        # Initialisers of Base's subclasses run any code, so all else is set before they do.
        stored = sorted(STORED, key=lambda kind: kind == "Base")
        lines = [
            *[line for part in parts for line in part()], "class Fragile {",
            f"static int value = 100 / Main.trace({self.name('')}, {self.pick('0', '7')});", "}",
            "public class Main {", HELPERS.strip(),
            "static final BigInteger LIMIT = BigInteger.ONE.shiftLeft(200);",
            *[f"static {spelling(kind)} the_{kind} = {self.literal(kind)};" for kind in stored],
            *[self.method(self.pick("static", "static synchronized"), m, Scope()) for m in methods],
            *[line for name in sections for line in self.section(name)],
            *(self.far_jump() if far else []), "public static void main(String[] args) {",
            *[f"{name}();" for name in sections + ["far"] * far],
            *[self.show(kind, f"the_{kind}") for kind in STORED], "}", "}", *self.interfaces]
        return HEAD + "\n" + indented("\n".join(lines))


def indented(text: str) -> str:
    lines, level = [], 0
    for line in text.splitlines():
        lines.append("  " * (level - line.startswith("}")) + line + "\n")
        level += line.count("{") - line.count("}")
    return "".join(lines)


def random_java(seed: int) -> str:
    """The source of the class seedN.Main, in ASCII."""
    return f"package seed{seed};\n{Program(seed).program()}"
