"""Random drawings that are placed or scaled by variables, and lists that have keys.

Each is one `do` block that shows all its values, like those of data.py.
"""

from tests.programs.data import integers, scalars

ORIGINS = [
    "math.random(9)", "-(math.random(2) - 1.0)", "math.random(9) / 4", 'math.random(9) .. ""',
    "math.random(4) > 1 and math.random(9) or nil",
]  # fmt: skip
OTHER_KEYS = ["[0]", "[0]", "name", "w", '["a b"]', "[-1]", "[2]", "[0.0]", "[false]", "[99]"]
USES = [
    "",
    "debug.log(#t)",
    "debug.log(#t)",
    'for k in pairs(t) do if type(k) == "number" then debug.log(k) end end',
]
CHANGES = ["", "", "", "", "t[2] = nil", "t[math.random(90)] = 1", "table.insert(t, 1)"]


def placed_drawing(chance):
    """Calls whose arguments are offsets from, or multiples of, some variables."""
    count, names = chance.choice([11, 12, 24, 60]), ["x", "y", "z"]
    lines = [f"local {name} = {chance.choice(ORIGINS[:3] * 3 + ORIGINS)}" for name in names]
    lines.append("local function both() debug.log(0) return 1, 2 end")

    def column():
        bases = chance.choice([["x"], ["y"], ["x"], names, ["x / 2"], ["x"] * 9 + ["both()"]])
        zero, kind = chance.choice(["", "", "+0", "-0", "+0.0"]), chance.random()
        offsets = [n % 13 - 4 for n in integers(chance, count)]
        if kind < 0.2:
            ends = [f"*{chance.choice([0.5, 0.25, 0.3, 2, 7, 0.9, 1.5])}" for _ in offsets]
            ends[chance.randrange(count)] = chance.choice(["/2", "/3", "/8", "/0"])
        else:
            ends = [f"{n:+}" if n else zero for n in ([-2] * count if kind < 0.4 else offsets)]
        return [chance.choice(bases) + end for end in ends]

    shows = "for _, v in ipairs({...}) do debug.log(v) end"
    lines.append(f"local function put(...) debug.log(#{{...}}) {shows} end")
    columns = [column() for _ in range(chance.randint(1, 4))]
    after = chance.choice(["", " debug.log(@) debug.log(@ * math.pi) put(@, @, 1, 2, 3)"])
    for n, row in enumerate(zip(*columns, strict=True)):
        lines.append(f"put({', '.join(row)})" + after.replace("@", str(n)))
    return "\n".join(["do", *lines, "end"])


def keyed_list(chance):
    """Lists with their keys spelt out or with other fields, alone or as the rows of a table."""
    count, are_spelt = chance.choice([2, 3, 4, 8, 17, 32, 33, 70, 150]), chance.random() < 0.5
    others = chance.sample(OTHER_KEYS, chance.choice([0, 1, 1, 1, 2, 3]))

    def row():
        items = scalars(chance, count - chance.choice([0, 0, 0, 1]))
        if chance.random() < 0.1:
            items[chance.randrange(len(items))] = chance.choice(["nil", "math.floor"])
        fields = [f"[{n}] = " * are_spelt + item for n, item in enumerate(items, 1)]
        for key in others:
            at = chance.choice([0, 0, len(fields), chance.randrange(len(fields))])
            fields.insert(at, f"{key} = {chance.randrange(99)}")
        return "{" + ", ".join(fields) + "}"

    rows = ", ".join(row() for _ in range(chance.choice([1, 1, 5]) if count < 99 else 1))
    show = 'debug.log(type(t[k]) ~= "function" and t[k])'
    return f"""do for _, t in ipairs({{{rows}}}) do
{chance.choice(CHANGES)} {chance.choice(USES)}
for k = -1, 151 do if t[k] ~= nil then {show} end end
debug.log(t.name) debug.log(t["a b"]) debug.log(t[false])
end end"""
