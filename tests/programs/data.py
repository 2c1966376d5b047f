"""Random tables and runs of statements, with every kind of constant, for the passes that pack.

Each is one `do` block that shows all its values. Its columns follow a rule, often with exceptions.
"""

import math
import random

ODD = [
    "0", "-1", "0.0", "-0.0", "1.0", "0.1", "1e300", "5e-324", "1e999", "-1e999", "2^53", "true",
    "0x7fffffffffffffff", "0x8000000000000000", "9007199254740993", "false", '""', '"1"', "1/3",
]  # fmt: skip
LETTERS = ["AB", "01", "ABCDEFGHIJKLMNOPQRSTUVWXYZ ", "]]=[\\\"'\n\0\xe9 -", "v12n3"]

# Shows a value with its subtype, and a table with its length and its numbers in their order.
SHOW = """local function show(v)
  if type(v) ~= "table" then debug.log(v) return end
  debug.log(#v)
  %s
end"""
WAYS_TO_SHOW = [
    "for k = 0, 70 do if v[k] ~= nil then show(v[k]) end end",
    "for k, each in ipairs(v) do show(each) end",
    'for k, each in pairs(v) do if type(k) == "number" then debug.log(k) show(each) end end',
]
MAKERS = """local function pair(a, b) if a == b then return {a} end return {a, b, y = a} end
local function second(a, b) return b, a end"""
NAMES = ["x", "y", "name", "end", "a b"]


def quoted(text):
    return '"' + "".join(c if c.isalnum() and c < "~" else f"\\{ord(c):03}" for c in text) + '"'


def integers(chance, count):
    start = chance.choice([0, 1, 5, 40, -7, 300, -5000, 2**40, 2**62])
    step, jump = (chance.choice([1, 1, 2, 3, 8, -1, -6, 0, 250]) for _ in range(2))
    period, wide = chance.randint(2, 7), chance.choice([2, 5, 20, 95, 300, 10**5, 2**60])
    few = [chance.randrange(wide) for _ in range(period)]
    shift, last = chance.choice([0, 0, 1, 2]), 0

    def walk(_):
        nonlocal last
        return (last := last + chance.randint(-2, 4) * step)

    rule = chance.choice(
        [
            lambda n: n * step,
            lambda n: n * step,
            lambda n: 0,
            lambda n: (n + shift) % period * step + (n + shift) // period * jump,
            lambda n: (n + n // period) % 2 * step,
            lambda n: few[n // 4 % period] % 999 + n % 4 * jump,
            lambda n: few[n % period] + n * jump,
            lambda n: step * (n % period == shift),
            lambda n: n * n * step // 3,
            lambda n: chance.randrange(wide) * (step or 1) % 2**61,
            lambda n: chance.choice(few),
            lambda n: chance.randrange(wide if chance.random() < 0.1 else 3),
            lambda n: walk(n) % 50,
            walk,
        ]
    )
    return [start + rule(n) for n in range(count)]


def scalars(chance, count):
    """The Lua for a column of constants."""
    numbers, scale = integers(chance, count), chance.choice([1, 2, 4, 10, 1000, 3])
    letters, (before, after) = chance.choice(LETTERS), chance.choices(["", "", "CH", "-", "0"], k=2)
    spell = chance.choice(
        [str] * 8
        + [
            lambda n: repr(n / scale),
            lambda n: repr(n + 0.25),
            lambda n: repr(n / scale if n % scale else n // scale),
            lambda n: repr(math.sin(n) * 10.0 ** (n % scale % 40 - 9)),
            lambda n: str(n % 2 == 0).lower(),
            lambda n: quoted(f"{before}{n}{after}"),
            lambda n: quoted(chr(n % 256)),
            lambda n: quoted(" ".join(chance.choices(NAMES, k=n % 4)) + str(n % 12) * (scale < 4)),
            lambda n: quoted("".join(chance.choices(letters, k=n % 9))),
            lambda n: quoted("".join(chance.choices(letters, k=scale % 7))),
        ]
    )
    odd = chance.choice([0, 0, 0, 0, 0.05, 0.5])
    return [chance.choice(ODD) if chance.random() < odd else spell(n) for n in numbers]


def values(chance, count, variables, depth):
    """The Lua for a column of constants or tables."""
    kind = (
        chance.choice(["rows", "records", "lists", "maps", "mixed", "calls"])
        if depth
        else "scalars"
    )

    def inner(count):
        return values(chance, count, variables, max(depth - chance.choice([1, 2, 2]), 0))

    if kind == "scalars":
        is_named = variables and chance.random() < 0.1
        return chance.choices(variables, k=count) if is_named else scalars(chance, count)
    if kind == "calls":
        rows = zip(inner(count), inner(count), strict=True)
        return [f"{chance.choice(['pair'] * 9 + ['second'])}({a}, {b})" for a, b in rows]
    if kind == "mixed":
        return list(map(chance.choice, zip(inner(count), inner(count), strict=True)))
    if kind in ("rows", "records"):
        names = chance.sample(NAMES, chance.randint(1, 4))
        columns = [inner(count) for _ in names]
        if all(each.isdigit() for each in columns[0]) and chance.random() < 0.5:
            columns[-1] = [str(int(each) + chance.randrange(3)) for each in columns[0]]
        keys = [f'["{name}"] = ' * (kind == "records" and chance.random() < 0.9) for name in names]
        rows = [map(str.__add__, keys, row) for row in zip(*columns, strict=True)]
    else:
        longest = max(chance.choice([60, 120, 240]) // count, 3)
        least, stride = chance.choice([0, longest // 2, longest]), chance.choice([1, 1, 2, 3])
        lengths = [chance.randint(least, longest) // stride * stride for _ in range(count)]
        items = zip(*(inner(max(sum(lengths) // stride, 1)) for _ in range(stride)), strict=True)
        flat = (item for group in items for item in group)
        rows = [[next(flat) for _ in range(length)] for length in lengths]
        if kind == "maps":
            keys = chance.choice([range(70), [quoted(chr(n)) for n in range(48, 118)]])
            rows = [[f"[{keys[n * 3 % 70]}] = {v}" for n, v in enumerate(row)] for row in rows]
    return ["{" + ", ".join(row) + "}" for row in rows]


def tables(chance, variables):
    """Some tables, which may be changed before they are shown."""
    rows = values(
        chance, chance.choice([5, 12, 20, 40, 70]), variables, chance.choice([0, 1, 1, 2])
    )
    made = ["{" + ", ".join(rows) + "}"] if chance.random() < 0.8 else rows[:5]
    keys = ", ".join(map(quoted, [*NAMES, "0", "3", "9", "B", "K"]))
    fields = f"for _, k in ipairs({{{keys}}}) do if v[k] ~= nil then show(v[k]) end end"
    change = chance.choice(
        ["", "", "", "", "t[#t - 2] = nil", "t[#t + 2] = 1", "table.remove(t, 1)",
         'if type(t[1]) == "table" then t[1][1] = 7 end', "debug.log(t[1] == t[2])"]
    )  # fmt: skip
    lines = [MAKERS, SHOW % f"{chance.choice(WAYS_TO_SHOW)} {fields}"]
    for each in made:
        lines += [f"local t = {each}", change * each.startswith("{"), "show(t)"]
    return lines


def chain(chance, count):
    """A statement that stops at the first of many like tests to hold."""
    limits = [n * 3 % 11 if chance.random() < 0.2 else n // 2 for n in range(count)]
    limits = chance.choice([limits, range(count)])
    tests = [f"{chance.choice(['sum'] * 30 + ['half'])} < {each}" for each in limits]
    pairs = list(zip(tests, scalars(chance, count), strict=True))
    if chance.random() < 0.5:
        last = chance.choice(["put(@)", "seen[1] = @ put(@)", "sum = sum + 1 put(@)"])
        arms = "else".join(f"if {test} then {last.replace('@', each)} " for test, each in pairs)
        return arms + chance.choice(["end", "end", "else local z = put(0) put(z) end"])
    link = chance.choice(["{} and {}", "put({}, {})"])
    links = " or ".join(link.format(*each) for each in pairs) + chance.choice(["", " or half"])
    return chance.choice(["seen = {{}} last = {} put(last, last)", "put(sum, {})"]).format(links)


def run(chance, variables):
    """Statements that repeat with other constants."""
    names = variables or ["sum"]
    forms = [
        "debug.log(#)", "put(#, #)", "put(#, #, #, #)", "put(#, #, #, #)", "put(#, {#, #})",
        "put(sum ~, half ~)", "put(sum ~, half ~, %)",  "put(?, #)", "seen[%] = #",
        "sum = sum + %", "local v@ = sum * % put(v@, #, v@)", "w@ = put(#) put(w@, w@)",
        "if sum > % then put(#, ?) else put(#) end", "for k = 1, 2 do put(k, #) end",
        "if sum > % then u@ = # end put(u@)",
    ]  # fmt: skip
    count, turn = chance.choice([3, 5, 9, 24, 60]), chance.choices(forms, k=chance.randint(1, 3))
    every, skipped = chance.choice([1, 1, 1, 3, 5]), chance.choice([0, 0, 0, 0.03, 0.4])
    first, rare = chance.randrange(every), chance.randrange(len(turn))
    fill = {
        "#": lambda: scalars(chance, count),
        "%": lambda: [str(n) for n in integers(chance, count)],
        "~": lambda: [
            f"{n:+}" if n else zero
            for zero in [chance.choice(["", "", "+0", "-0", "+0.0"])]
            for n in (each % 99 - 3 for each in integers(chance, count))
        ],
        "?": lambda: chance.choices(names, k=count),
        "@": lambda: list(map(str, range(count))),
    }
    columns = [[fill[c]() if c in fill else [c] * count for c in form] for form in turn]
    body = [
        "".join(column[n] for column in parts)
        for n in range(count)
        for at, parts in enumerate(columns)
        if (at != rare or n % every == first) and chance.random() >= skipped
    ]
    if chance.random() < 0.2:
        body = [chain(chance, count)]
    for _ in range(chance.choice([0, 0, 1, 4])):
        body.insert(chance.randint(0, len(body)), "if half > 0 then debug.log(sum) end")
    show = 'debug.log(type(v) == "table" and v[2] or v)'
    lines = [
        "local sum, half, seen = math.random(9), -(math.random(2) - 1.0), {}",
        f"local function put(...) for _, v in ipairs({{...}}) do {show} end return ... end",
    ]
    if chance.random() < 0.3:
        body = ["local function draw(sum, half)", *body, "end draw(sum, half) draw(2, sum)"]
    return [*lines, *body, "put(sum, seen[0], seen[1], seen[5], #seen)"]


def row_of_outputs(chance, variables):
    """One statement, which sets channels in order."""
    names, first = ["input.getNumber(1)", "math.pi", *variables], chance.choice([1, 1, 11])
    lines = [
        f"output.setNumber({first + n}, {chance.choice(names)} {chance.choice('+*/%')} {value})"
        for n, value in enumerate(chance.choices([2, 0.5, *names], k=chance.randint(6, 14)))
    ]
    return "\n".join(["do", *lines, "end"])


def random_data(chance, variables=()):
    """One statement. It may read these variables, which hold numbers."""
    return "\n".join(["do", *chance.choice([tables, run])(chance, list(variables)), "end"])


def data_program(seed):
    """A whole script with one or two such statements."""
    chance = random.Random(seed)
    parts = ['low, high = property.getNumber("Low"), math.random(5)']
    for _ in range(chance.choice([1, 1, 2])):
        data = random_data(chance, ["low", "high"] * chance.randint(0, 1))
        is_in_callback = chance.random() < 0.3 and "onTick" not in parts[-1]
        parts.append(f"function onTick()\n{data}\nend" if is_in_callback else data)
    return "\n".join(parts)
