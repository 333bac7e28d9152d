"""The part of random_java.py's grammar that every program shares.

A rule maps a symbol to its forms. In a form, `a b c` is one of those words, @symbol is an expansion
of that symbol, and @{int,long:double} is a lambda with those parameters and that result. With ! for
the colon the lambda has no effects, so it cannot show how often the library calls it. A # ends a
symbol's name. Words are split at single spaces, so one may be empty.

A symbol that is a type expands to an expression of exactly that type. A plural is an array.
"""
from collections import defaultdict

Rules = defaultdict[str, list[str]]

INTEGRAL = ["byte", "short", "char", "int", "long"]
NUMERIC = [*INTEGRAL, "float", "double"]
PRIMITIVE = [*NUMERIC, "boolean"]
BOX = {kind: kind.title() for kind in PRIMITIVE} | {"char": "Character", "int": "Integer"}
WIDER = {kind: [wide for wide in NUMERIC[at + 1:] if wide != "char"]
         for at, kind in enumerate(PRIMITIVE)}
ELEMENTS = [*PRIMITIVE, "String", "Object", "Integer", "ints", "doubles", "intss"]
ARRAYS = [kind + "s" for kind in ELEMENTS]
GENERIC = {"List": "List<Integer>", "Deque": "ArrayDeque<Integer>", "Stream": "Stream<Integer>",
           "HashMap": "HashMap<String, Integer>", "TreeMap": "TreeMap<Integer, String>",
           "Cell": "Cell<Long>"}
CONTAINERS = ["List", "Deque", "HashMap", "TreeMap", "StringBuilder", "Cell"]

HEAD = """
import java.math.BigInteger;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

class Failure extends RuntimeException {
  Failure(String message) { super(message); }
}

class Checked extends Exception {
  Checked(long code, Throwable cause) { super("code " + code, cause); }
}

class Resource implements AutoCloseable {
  private final int number;
  private final boolean fails;
  Resource(int number, boolean fails) { this.number = Main.trace(0, number); this.fails = fails; }
  public void close() {
    Main.say(0, "close " + number);
    if (fails) throw new Failure("closing " + number);
  }
}

class Cell<T extends Comparable<T>> implements Supplier<T>, Comparable<Cell<T>> {
  T value;
  Cell(T value) { this.value = value; }
  public T get() { return value; }
  public int compareTo(Cell<T> other) { return value.compareTo(other.value); }
  <R extends Comparable<R>> Cell<R> map(Function<T, R> f) { return new Cell<>(f.apply(value)); }
  public String toString() { return "<" + value + ">"; }
}
"""

HELPERS = r"""
static int fuel;
static void say(int id, long x) { System.out.println(id + ": " + x); }
static void say(int id, char x) { System.out.println(id + ": char " + (int) x); }
static void say(int id, boolean x) { System.out.println(id + ": " + x); }
static void say(int id, float x) { System.out.println(id + ": float " + Float.floatToIntBits(x)); }
static void say(int id, double x) {
  System.out.println(id + ": double " + Double.doubleToLongBits(x));
}
static void say(int id, Object x) {
  StringBuilder line = new StringBuilder().append(id).append(": ");
  for (char c : String.valueOf(x).toCharArray()) {
    if (c >= ' ' && c < 127 || c == '\u00e9' || c == '\u03bb' || c == '\u20ac') line.append(c);
    else line.append('\\').append((int) c).append(';');
  }
  System.out.println(line);
}
static void caught(int id, Throwable e) {
  boolean vague = e instanceof NullPointerException || e instanceof ClassCastException
      || e instanceof LinkageError;
  say(id, e.getClass().getName() + (vague ? "" : ": " + e.getMessage()));
  if (!vague && e.getCause() != null) caught(id, e.getCause());
  for (Throwable suppressed : e.getSuppressed()) caught(id, suppressed);
}
static void check(boolean fails, long code) throws Checked {
  if (fails) throw new Checked(code, code % 2 == 0 ? null : new Failure("odd"));
}
static String clip(String s) { return s != null && s.length() > 24 ? s.substring(0, 24) : s; }
static long total(long... terms) {
  long sum = terms.length;
  for (long term : terms) sum = sum * 31 + term;
  return sum;
}
static String list(Object... parts) { return Arrays.toString(parts); }
@SafeVarargs static <T extends Comparable<T>> T greatest(T best, T... rest) {
  for (T other : rest) if (other.compareTo(best) > 0) best = other;
  return best;
}
""" + "".join(f"static {kind} trace(int id, {kind} x) {{ say(id, x); return x; }}\n"
              for kind in [*PRIMITIVE, "String"])


def spelling(kind: str) -> str:
    return spelling(kind[:-1]) + "[]" if kind in ARRAYS else GENERIC.get(kind, kind)


def parse(text: str) -> Rules:
    """A line in the margin names symbols, and each indented line is a form of them."""
    rules: Rules = defaultdict(list)
    symbols: list[str] = []
    for line in text.replace("\\\n", "").splitlines():
        if not line.startswith(" "):
            symbols = line.split()
            continue
        for symbol in symbols:
            rules[symbol].append(" ".join(line.split()).replace("$T", spelling(symbol))
                                 .replace("$", symbol))
    return rules


def leaves() -> Rules:
    rules = parse(r"""
byte
  ((byte) `0 1 -1 7 127 -128 @digits @digits`)
short
  ((short) `0 -1 255 32767 -32768 @digits @bits32 @bits32`)
char
  `'a' 'Z' '0' '7' '_' '\t' '\0' '\u00e9' '\u03bb' '\u20ac' '\u8000' '\uffff'`
int
  (`-1 0 1 2 3 4 5 31 32 33 -128 255 -32768 65536`)
  (`Integer.MIN_VALUE Integer.MAX_VALUE @digits -@digits @bits32 @bits32`)
long
  (`-1L 0L 1L 63L 64L 4294967296L 2147483648L 9007199254740993L`)
  (`Long.MIN_VALUE Long.MAX_VALUE @digits#L -@digits#L @bits64#L @bits64#L`)
float
  (`0f 1f 2f -0f -1f 0.5f 0.1f 16777216f 2147483648f -1e19f 1e-40f Float.@special`)
  (`@digits -@digits`.@digits#f)
  (`@digits -@digits`.@digits#e`-9 -3 0 0 2 7 16`f)
double
  (`0d 1d -0d -1d 2.5 0.1 2147483647.5 9.223372036854775807e18 1e300 1e-310 Double.@special`)
  (`@digits -@digits`.@digits)
  (`@digits -@digits`.@digits#e`-40 -3 0 0 2 7 16`)
special
  `NaN POSITIVE_INFINITY NEGATIVE_INFINITY MIN_VALUE MAX_VALUE`
boolean
  `true false`
String
  "`a Aa BB tine Hello x,y,,z -42 caf\u00e9 \u03bb\u20ac a\0b \1\2 \ud83d\ude00 @digits`"
  "`a Aa BB one two `"
  " two words "
Object
  ((Object) `@int @long @double @char @String @String null`)
StringBuilder
  new StringBuilder(@String)
BigInteger
  BigInteger.valueOf(@long)
  new BigInteger("`1 -7`@digits@digits@digits@digits@digits@digits@digits@digits@digits")
List
  new `ArrayList ArrayList LinkedList`<Integer>(`Arrays.asList List.of`(@int, @int, @int, @int))
Deque
  new ArrayDeque<Integer>(List.of(@int, @int, @int))
HashMap TreeMap
  new $T()
Cell
  new Cell<Long>(@long)
Stream
  Stream.of(@int, @int, @int)
IntStream
  IntStream.`range rangeClosed`(`0 1 -2`, `0 3 6`)
Objects
  ((Object[]) new `String Integer Number Object Comparable`[3])
intss
  (new int[3][`3 4`])
doubless
  (new double[3][3])
intsss
  (new int[3][3][`3 3 3 0`])
  (new int[3][3][])
index
  `0 1 2`
""")
    for kind, box in BOX.items():
        rules[box] += [f"{box}.valueOf(@{kind})", f"(({box}) @{kind})"]
    for kind in ELEMENTS:
        items = ", ".join([f"@{kind}"] * 3)
        rules[kind + "s"] += [f"new {spelling(kind)}[] {{{items}}}"] * 2
    for kind in PRIMITIVE:
        rules[kind + "s"].append(f"(new {kind}[`3 4 5`])")
    return rules


OPERATORS = parse("""
byte short char int long float double
  (($) @number)
  (($) (@number `+ - *` @number))
  (@boolean ? @$ : @$)
int long float double
  (@$ `+ - *` @$)
  (@$ `+ - *` @narrow)
  (`- - +`@$)
int long
  (@$ `& | ^` @$)
  (@$ `<< >> >>>` `@int @long @narrow`)
  (@$ `/ %` (@$ | 1))
  (`@$ @$ @least_$` `/ %` `@$ @$ @minus_one`)
  (~@$)
int
  (@narrow `+ - * & | ^ << >> >>>` @narrow)
float double
  (@$ `/ %` @$)
  (@$ `+ - * / %` `@$ @long @float`)
boolean
  (@int `< <= > >= == !=` `@int @narrow 0`)
  (@long `< <= > >= == !=` @long)
  (@float `< <= > >= == !=` @float)
  (@double `< <= > >= == !=` @number)
  (@boolean `&& || && || & | ^ == !=` @boolean)
  (!@boolean)
""")

# Symbols that only choose between others, and do not count towards the depth.
CHOICES = parse("""
narrow
  `@byte @short @char @int`
integral
  `@narrow @int @long`
number
  `@narrow @int @long @float @double`
least_int
  Main.trace(@id, Integer.MIN_VALUE)
least_long
  Main.trace(@id, Long.MIN_VALUE)
minus_one
  Main.trace(@id, -1)
boxed
  `@Byte @Short @Character @Integer @Long @Float @Double @Boolean`
anything
  `@number @number @number @boolean @char @boxed @String @Object @Shape @Color @Base`
""")

LANGUAGE = parse("""
byte short char int long float double boolean
  Main.trace(@id, @$)
  (@place_$ = @$)
  @$s[@index]
byte short char int long float double
  (@place_$ `+= -= *=` @number)
  (@place_$`++ --`)
  (`++ --`@place_$)
byte short char int long
  (@place_$ `&= |= ^= <<= >>= >>>=` @integral)
float double
  (@place_$ `/= %=` @number)
int
  `@ints @Objects @intss @bytes`.length
  (@Integer `+ - *` `@Short @Character @Integer`)
  ((int) (Integer) (@boolean ? @Object : (Object) @int))
  @Color.`ordinal() weight() compareTo(@Color) apply(@int)`
long
  Main.total(` @int @long,@narrow,@Integer @longs`)
  ((long) @Cell.`get() value`)
boolean
  (@place_boolean `&= |= ^=` @boolean)
  (@Object instanceof `String Number Integer Comparable<?> Shape Base Color Trait`)
  (((Object) `@ints @Strings @intss @Objects`) instanceof `int[] Object[] String[] Cloneable`)
  (`@Object @Base @ints` `== !=` null)
  (@Color `== !=` @Color)
  (((Integer) (int) @byte) `== !=` ((Integer) (int) @byte))
  @Shape.equals(@Shape)
  @boxed.equals(@boxed)
String
  (@String + @anything)
  (@anything + "`: , \\u00e9 \\1`" + @anything + @anything)
  Main.trace(@id, @String)
  Main.list(` @anything,@anything @anything,@anything,@anything @Objects`)
  (@boolean ? @String : @String)
  `@Color.name() @Shape.toString() @Base.getClass().getName()`
  Main.greatest(@String, @String, @String)
Object
  ((Object) @anything)
  ((Object) (@boolean ? @boxed : @anything))
  @Objects[@index]
Byte Short Character Integer Long Float Double
  Main.greatest(@$, @$)
Integer Long Character
  (($) @place_$`++ --`)
Cell
  @Cell.<Long>map(@{Long:Long})
Color
  `Color.values()[@index] Color.valueOf(@Color.name())`
ints longs doubles bytes Objects intss
  @$.clone()
ints
  @intss[@index]
  (new int[@int % 3 + `1 3 3`])
intss
  @intsss[@index]
  (new int[@int % 2 + 3][@int % 3 + `1 5 5`])
doubles
  @doubless[@index]
Objects
  ((Object[]) `@Strings @Integers`)
index
  (@int & 1)
  `0 1 2 @int%4`
""")

LIBRARY = parse(r"""
int long float double
  Math.`min max`(@$, @$)
  Math.abs(@$)
int long
  Math.`floorMod floorDiv addExact multiplyExact`(@$, @$)
int
  Integer.`bitCount reverse reverseBytes numberOfLeadingZeros highestOneBit signum`(@int)
  `Integer.compareUnsigned(@int,@int) Long.compare(@long,@long) Double.compare(@double,@double)`
  `Float.floatToIntBits(@float) Math.round(@float) Long.numberOfTrailingZeros(@long)`
  Integer.parseInt(`@String ""+@short ""+@int`)
  @String.`length() hashCode() indexOf(@char) lastIndexOf(@String) compareTo(@String)`
  `@boxed @List @BigInteger @Shape @HashMap`.hashCode()
  `@List @Deque @HashMap @TreeMap`.size()
  `@List.get(@index) @HashMap.getOrDefault(@String,@int) @Deque.peekLast()`.intValue()
  @BigInteger.`intValue() bitLength() signum() compareTo(@BigInteger)`
  @IntStream.`sum() max().orElse(@int) reduce(@int,@{int,int!int})`
long
  `Long.rotateLeft(@long,@int) Long.remainderUnsigned(@long,@long) Math.round(@double)`
  `Double.doubleToLongBits(@double) @BigInteger.longValue() @Stream.count()`
  @IntStream.mapToLong(@{int!long}).sum()
double
  Math.`sqrt floor ceil rint signum`(@double)
  `@BigInteger.doubleValue() @IntStream.average().orElse(@double) Double.parseDouble(""+@double)`
char
  (@String + "abc").charAt(@index)
  Character.`toUpperCase toLowerCase`((char) (@char & 127))
boolean
  @String.`isEmpty() equals(@Object) startsWith(@String) contains(@String) endsWith(@String)`
  Character.`isDigit isLetter isWhitespace`((char) (@char & 255))
  `@List.contains(@int) @HashMap.containsKey(@String) Arrays.equals(@ints,@ints)`
  @IntStream.`anyMatch allMatch`(@{int!boolean})
String
  @String.`trim() strip() toUpperCase() toLowerCase() repeat(@index) concat(@String)`
  @String.`replace(@char,@char) replace("a",@String) intern()`
  (@String + "abc").substring(@index` ,3`)
  String.valueOf(`@number @chars @Object`)
  String.join("`- /`", `@Strings @String.split(",") @HashMap.keySet()`)
  `Integer.toHexString(@int) Long.toBinaryString(@long) Long.toString(@long,36)`
  String.format("%`d 5d -7d 08d +d ,d x X o` %`s 8s -6s .2s b`", `@int @long @byte`, @anything)
  String.format("%`.2f 10.3f .0f e .3e g` %c%%", `@double @float`, @char)
  `@StringBuilder @BigInteger @List @Deque @HashMap @TreeMap @Cell`.toString()
  @BigInteger.toString(`2 16 36`)
  Arrays.`toString(@ints) toString(@floats) deepToString(@intss)`
  Arrays.toString(@String.getBytes(java.nio.charset.StandardCharsets.UTF_8))
  @Stream.map(`String::valueOf Object::toString Integer::toHexString`)\
    .collect(Collectors.joining(","))
  @Stream.collect(Collectors.groupingBy(k -> k % 3, Collectors.`counting toList`())).toString()
StringBuilder
  new StringBuilder(@String).append(@anything).append(@anything)
  new StringBuilder(@StringBuilder).`reverse() insert(0,@anything) delete(0,@index)`
  new StringBuilder(@String + "abc").`deleteCharAt(@index) replace(0,@index,@String)`
BigInteger
  @BigInteger.`add subtract multiply divide remainder gcd and or xor max`(@BigInteger)
  @BigInteger.`negate() not() pow(@index) shiftLeft(@byte) shiftRight(@byte) abs().sqrt()`
  @BigInteger.modPow(BigInteger.valueOf(@byte & 31), @BigInteger.abs().add(BigInteger.ONE))
List
  new ArrayList<Integer>(`@Deque @HashMap.values() @TreeMap.keySet() @Stream.toList()`)
ints
  `Arrays.copyOf(@ints,4) IntStream.concat(@IntStream,Arrays.stream(@ints)).limit(5).toArray()`
IntStream
  `Arrays.stream(@ints) @String.chars() @Stream.mapToInt(Integer::intValue)`
  @IntStream.`map(@{int!int}) filter(@{int!boolean}) sorted() distinct() skip(@index)`
Stream
  `@IntStream.boxed() List.copyOf(@List).stream()`
  @Stream.`filter(@{Integer!boolean}) sorted(Comparator.reverseOrder()) limit(@index)`
  @Stream.`<Integer>map(@{Integer!int}) flatMap(k->Stream.of(k,-k))`
""")

CHANGES = parse("""
List
  `add(@int) add(0,@int) set(@index,@int) remove(@Integer) removeIf(@{Integer!boolean})`
  `sort(null) sort(Comparator.comparingInt(@{Integer!int})) replaceAll(@{Integer!int})`
Deque
  `addFirst(@int) addLast(@int) push(@int) pollFirst() pollLast() pop()`
HashMap
  `put(Main.clip(@String),@int) merge(Main.clip(@String),@int,Integer::sum)`
  `remove(@String) computeIfAbsent(Main.clip(@String),String::length)`
TreeMap
  `put putIfAbsent`(@int, Main.clip(@String))
  `pollFirstEntry() headMap(@int).clear() merge(@int%3,Main.clip(@String),Main::greatest)`
StringBuilder
  `append(@number) append(Main.clip(@String)) insert(0,@char) reverse() setLength(@index)`
Cell
  value `= += ^=` @long
""")

REFERENCES = parse("""
int
  ((ToIntFunction<String>) String::`length hashCode`).applyAsInt(@String)
  ((IntSupplier) @String::length).getAsInt()
  ((IntBinaryOperator) `Math::max Integer::sum Integer::compare`).applyAsInt(@int, @int)
  ((IntUnaryOperator) @{int:int}).andThen(@{int:int}).applyAsInt(@int)
long
  ((ToLongFunction<Integer>) `Integer::intValue Long::valueOf Main::total`).applyAsLong(@int)
  ((LongBinaryOperator) `Main::total @{long,long:long}`).applyAsLong(@long, @long)
double
  ((ToDoubleFunction<Float>) `Math::abs Math::sqrt Float::floatValue`).applyAsDouble(@float)
  ((DoubleSupplier) `@Cell::get @{:double} @{:long}`).getAsDouble()
boolean
  ((Predicate<String>) `String::isEmpty @String::equals @{String:boolean}`).negate().test(@String)
Long
  ((BinaryOperator<Long>) `Long::sum Math::min @{Long,Long:long}`).apply(@long, @long)
String
  ((BiFunction<Character, Double, String>) `Main::list @{Character,Double:String}`)\
    .apply(@char, @double)
StringBuilder
  ((Function<String, StringBuilder>) StringBuilder::new).apply(@String)
Cell
  ((LongFunction<Cell<Long>>) Cell::new).apply(@long)
ints doubles Strings
  ((IntFunction<$T>) $T::new).apply(3)
""")
