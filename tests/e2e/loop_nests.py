"""Random loop nests, each as C and as an interpreter that finds its dependences by brute force."""

from dataclasses import dataclass, field

MIDDLE = 2048
PRELUDE = f"""#include <stdio.h>
#define K 3
#define WIDTH 7
typedef unsigned long word;
static word one[{2 * MIDDLE}], two[{2 * MIDDLE}];
static int pick[{2 * MIDDLE}];
static word get(const word *from, int at) {{ return from[at]; }}
static void put(word *to, word value) {{ *to = value; }}
extern int launches;
"""
LINEAR = ["i", "i", "i", "i + 1", "i - K", "2 * i", "2 * i + 1", "i + d", "i * s", "n - i", "d", "0"]
IRREGULAR = ["i / 2", "(i + 20) % K", "pick[i + 64]", "(i + 20) & 7", "i * i", "min(i, d)"]
PLANAR = ["i * w + j", "i * w + j", "j * w + i", "i * WIDTH + j", "(i + 1) * w + j - 1", "i * (w + 2) + j", "i + j"]
OUTER = [("0", "<", "n", 1), ("1", "<=", "n", 2), ("n", ">", "0", -1), ("d", "<", "n", 3), ("0", "<", "WIDTH", 1)]
INNER = [("0", "<", "m", 1), ("0", "<", "w", 1), ("0", "<=", "i", 1), ("i + 1", "<", "m", 1), ("m", ">=", "1", -2)]
SIZES = {"n": [0, 1, 9, 12], "m": [0, 3, 7, 9], "w": [-9, 4, 9, 14], "s": [-1, 0, 1, 2], "d": [-2, 0, 1, 4, 30]}
TESTS = ["i > d", "i % 2 == 0", "d == 1", "i < K", "i != d"]


def c_text(expression):
    return expression.replace("min(i, d)", "(i < d ? i : d)")


def evaluate(expression, names):
    """Divisions only ever have a negative dividend in `i / 2`, where C rounds towards zero."""
    return eval(expression.replace("i / 2", "int(i / 2)"), {"K": 3, "WIDTH": 7, "pick": PICK}, names)


PICK = [(at * 37) % 23 for at in range(2 * MIDDLE)]


@dataclass
class Statement:
    text: str
    reads: list
    writes: list
    test: str | None


@dataclass
class Nest:
    name: str
    lines: list = field(default_factory=list)
    loops: list = field(default_factory=list)
    body: list = field(default_factory=list)
    calls: list = field(default_factory=list)


def random_statement(random, depth, usual):
    def place(arrays):
        subscripts = PLANAR if depth == 2 and random.random() < 0.8 else LINEAR + IRREGULAR
        return random.choice(arrays), usual if random.random() < 0.6 else random.choice(subscripts)

    source, target = place("pqq"), place("p")
    value = random.choice(["{}[{}]", "get({}, {})"]).format(*source)
    text, reads, writes = random.choice(
        [
            (f"p[{target[1]}] = {value} * 3 + i;", [source], [target]),
            (f"p[{target[1]}] += {value} ^ i;", [source, target], [target]),
            (f"put(p + ({target[1]}), {value} + 1);", [source], [target]),
            (f"{{ t = {value}; p[{target[1]}] = t * 5; }}", [source], [target]),
            (f"sum += {value};", [source], []),
            (f"sum = {value} + sum - i;", [source], []),
            (f"if ({value} > top) top = {value};", [source], []),
            (f"t = {value};", [source], []),
            (f"sum {random.choice('+^*')}= t | 1;", [], []),
        ]
    )
    test = random.choice(TESTS) if random.random() < 0.25 else None
    return Statement(c_text(f"if ({test}) {{ {text} }}" if test else text), reads, writes, test)


def random_nest(random, name):
    nest = Nest(name)
    depth = random.choice([1, 2])
    nest.loops = [("i", *random.choice(OUTER)), ("j", *random.choice(INNER))][:depth]
    usual = random.choice(PLANAR if depth == 2 else LINEAR)
    nest.body = [random_statement(random, depth, usual) for _ in range(random.randint(1, 3))]
    linkage = random.choice(["static ", ""])
    nest.lines = [
        f"{linkage}word {name}(word *p, word *q, int n, int m, int w, int s, int d) {{",
        "  int i = 0, j = 0; word t = 1, sum = 2, top = 3;",
        *(f"  for ({x} = {a}; {x} {sign} {b}; {x} += {step}) {{" for x, a, sign, b, step in nest.loops),
        *(f"    {statement.text}" for statement in nest.body),
        "  " + "}" * depth,
        f"  return sum + top * 7{random.choice(['', '', ' + t', ' + i'])};",
        "}",
    ]
    others = random.choice([["two"], ["one", "two"]])
    for _ in range(6):
        sizes = {name: random.choice(values) for name, values in SIZES.items()}
        nest.calls.append((random.choice(others), random.choice([0, 0, 1, -3, 9, 700]), sizes))
    return nest


def values_of(loop, names):
    index, first, sign, limit, step = loop
    value = evaluate(first, names)
    while evaluate(f"{value} {sign} {limit}", names):
        yield {**names, index: value}
        value += step


def independent_instances(nest, call, level, sums_into_p):
    """For each time that the loop at `level` starts, whether no element that one iteration writes is in another.

    With `sums_into_p`, iterations may share an element instead if all that any of them does is add to it.
    """
    array, shift, sizes = call
    bases = {"p": ("one", 0), "q": (array, shift)}

    def adds(statement, at):
        """Such a statement reads its source, then reads and writes its target."""
        return sums_into_p and "] +=" in statement.text and at == 1

    def touched(names, depth):
        if depth < len(nest.loops):
            return [access for inner in values_of(nest.loops[depth], names) for access in touched(inner, depth + 1)]
        return [
            (bases[pointer][0], bases[pointer][1] + evaluate(subscript, names), is_write, adds(statement, at))
            for statement in nest.body
            if statement.test is None or evaluate(statement.test, names)
            for places, is_write in ((statement.reads, False), (statement.writes, True))
            for at, (pointer, subscript) in enumerate(places, int(is_write))
        ]

    for names in [sizes] if level == 0 else values_of(nest.loops[0], sizes):
        users, written, added, used = {}, set(), set(), set()
        for number, iteration in enumerate(values_of(nest.loops[level], names)):
            for array_name, element, is_write, is_added in touched(iteration, level + 1):
                (added if is_added else used).add((array_name, element))
                users.setdefault((array_name, element), set()).add(number)
                if is_write:
                    written.add((array_name, element))
        yield not added & used and all(len(users[element]) == 1 for element in written - added)


def program(nests):
    """The source, and each nest's first loop line. It prints a digest for each call, and its launches on stderr."""
    lines, first_loop = PRELUDE.splitlines(), {}
    for nest in nests:
        first_loop[nest.name] = len(lines) + 3
        lines += nest.lines
    lines += [
        "static void report(word result) {",
        f"  for (int at = 0; at < {2 * MIDDLE}; at++) result = result * 31 + one[at];",
        '  printf("%lu\\n", result); fprintf(stderr, "%d\\n", launches); launches = 0;',
        "}",
        "int main(void) {",
        "  word seed = 1;",
        f"  for (int at = 0; at < {2 * MIDDLE}; at++)",
        "    { one[at] = seed = seed * 69069 + 1; two[at] = seed >> 9; pick[at] = at * 37 % 23; }",
    ]
    for nest in nests:
        for array, shift, sizes in nest.calls:
            numbers = ", ".join(str(sizes[name]) for name in "nmwsd")
            lines.append(f"  report({nest.name}(one + {MIDDLE}, {array} + {MIDDLE + shift}, {numbers}));")
    return "\n".join([*lines, "}", ""]), first_loop
