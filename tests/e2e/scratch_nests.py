"""Random loops that use scratch space, callees, row pointers and arrays of accumulators, rightly or not."""

ROOM = 40
PRELUDE = f"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define ROOM {ROOM}
typedef unsigned long word;
static word data[24 * ROOM], arena[4 * ROOM], *rows[24], *other_rows[24];
static word digest(const word *from, int count) {{
  word all = 0;
  while (count-- > 0) all = all * 31 + from[count];
  return all;
}}
static void lay_out(word **table, int first, int step, int period) {{
  int at = 24;
  while (at-- > 0) table[at] = data + first + at % period * step;
}}
"""
RANGES = ["j = 0; j < m; j++"] * 6 + [
    "j = 1; j < m; j++",
    "j = 0; j <= m; j++",
    "j = m - 1; j >= 0; j--",
    "j = 0; j < d; j++",
    "j = 0; j <= i; j++",
    "j = 0; j < m; j += 2",
    "j = 0; j < 4; j++",
]
SUBSCRIPTS = ["j"] * 6 + ["j + 1", "14 - j", "0", "j / 2", "j + d", "2 * j"]
TESTS = [""] * 8 + ["if (d > 2) ", "if (i % 2) ", "if (j != 2) ", "if (data[i * ROOM + j] & 1) "]
CELL = "data[i * ROOM + j]"


def step(random, kind, element, usual):
    """One inner loop, or a call that does the same."""
    place = element.format(random.choice(SUBSCRIPTS))
    statement = {
        "fill": f"{place} = {CELL} * 3 + i;",
        "use": f"{CELL} += {place} ^ j;",
        "update": f"{place} = {place} * 5 + {CELL};",
        "add": f"{element.format(random.choice([*SUBSCRIPTS, CELL + ' % 7']))} += {CELL};",
    }[kind]
    return f"for ({usual if random.random() < 0.7 else random.choice(RANGES)}) {random.choice(TESTS)}{statement}"


def scratch_nest(random, name):
    home = random.choice(["global", "pointer", "local", "parameter", "square", "scalar"])
    own = f"{name}_s"
    before = {
        "global": [f"static word {own}[ROOM];"],
        "pointer": [f"static word *{own};"],
        "square": [f"static word {own}[ROOM][3];"],
        "scalar": [f"static word {own};"],
    }.get(home, [])
    element = {"square": own + "[{}][1]", "scalar": own}.get(home, own + "[{}]")
    kinds = random.choice(
        [["fill", "use"]] * 4
        + [
            ["fill", "update", "use"],
            ["fill", "fill", "use"],
            ["use", "fill"],
            ["update", "use"],
            ["add"],
            ["add", "add"],
        ]
    )
    usual, body = random.choice(RANGES), []
    if home in ("global", "local") and random.random() < 0.15:
        body.append(f"memset({own}, 0, sizeof {own});")
    for number, kind in enumerate(kinds):
        text = step(random, kind, element, usual)
        if random.random() < 0.4:
            passed = [own] if home in ("local", "parameter") else []
            parameters = ", ".join([*(f"word *{each}" for each in passed), "int i, int m, int d"])
            before.append(f"static void {name}_{number}({parameters}) {{ int j; {text} }}")
            text = f"{name}_{number}({', '.join([*passed, 'i, m, d'])});"
        body.append(text)
    if random.random() < 0.1:
        body.insert(0, "if (data[i * ROOM] & 2) continue;")
    setting = {
        "pointer": f"if (!{own}) {own} = calloc(ROOM, sizeof *{own});",
        "local": f"word {own}[ROOM]; memcpy({own}, given, sizeof {own});",
    }.get(home, "")
    whole = {"square": f"digest({own}[0], 3 * ROOM)", "scalar": own}.get(home, f"digest({own}, ROOM)")
    return [
        *before,
        f"word {name}(word *{own if home == 'parameter' else 'given'}, int n, int m, int d) {{",
        f"  int i, j; {setting}",
        f"  for ({random.choice(['i = 0; i < n; i++'] * 3 + ['i = n; i > 0; i -= 2'])}) {{",
        *(f"    {text}" for text in body),
        "  }",
        f"  return {random.choice([whole, '0'])};",
        "}",
    ]


def row_nest(random, name):
    def element(tables):
        row = random.choice(["i"] * 5 + ["i + 1", "d", "j", "n - i"])
        return f"{random.choice(tables)}[{row}][{random.choice(SUBSCRIPTS)}]"

    source = random.choice([element(["rows", "other_rows", "other_rows"]), "given[j]"])
    return [
        f"word {name}(word *given, int n, int m, int d) {{",
        "  for (int i = 0; i < n; i++)",
        f"    for (int {random.choice(RANGES)})",
        f"      {random.choice(TESTS[:-1])}{element(['rows'])} = {source} * 3 + i;",
        "  return 0;",
        "}",
    ]


def program(random, count):
    """The source. It prints a digest for each call."""
    lines, calls = PRELUDE.splitlines(), []
    for name in (f"nest{number}" for number in range(count)):
        lines += random.choice([scratch_nest] * 3 + [row_nest])(random, name)
        for _ in range(5):
            given = random.choice(["arena", "arena", "arena + ROOM", "data + 5 * ROOM + 3"])
            sizes = [random.choice(values) for values in ([0, 1, 9, 12, 12], [0, 5, 9, 9, 14], [0, 3, 5, 9])]
            layouts = [
                f"lay_out({table}, {first}, {random.choice([ROOM] * 3 + [7])}, {random.choice([11, 11, 11, 3])});"
                for table, first in (("rows", 0), ("other_rows", random.choice([0, 12 * ROOM, 12 * ROOM])))
            ]
            calls.append(f"  {' '.join(layouts)} report({name}({given}, {', '.join(map(str, sizes))}));")
    return "\n".join(
        [
            *lines,
            "static void report(word result) {",
            '  printf("%lu\\n", result + digest(data, 24 * ROOM) + digest(arena, 4 * ROOM));',
            "}",
            "int main(void) {",
            "  word seed = 1;",
            "  for (int at = 0; at < 24 * ROOM; at++) data[at] = (seed = seed * 69069 + 1) >> 7;",
            *calls,
            "}",
            "",
        ]
    )
