"""Scripts that are mostly tables or drawing, in the styles of players and of their tools.

Each function makes one from a source of random numbers and a count of rows, pixels or calls.
"""

import math
import random

WORDS = (  # noqa: SIM905
    "north harbor sawyer island base creative arid meier coast guard oil rig light house camodo "
    "terminal donkk hospital fishing village airport nuclear plant mine dock station bay point"
).split()
SCRIPTS = {}


def script(count):
    """Lists the function in SCRIPTS, with the count that makes a script of a usual size."""

    def register(make):
        SCRIPTS[make.__name__] = lambda seed=0, scale=1: make(
            random.Random(seed), max(round(count * scale), 2)
        )
        return make

    return register


def table(items):
    return "{" + ", ".join(map(str, items)) + "}"


def drawing(lines, before=""):
    return before + "\nfunction onDraw()\n" + "\n".join(lines) + "\nend\n"


def call(name, *arguments):
    return f"screen.{name}({', '.join(map(str, arguments))})"


def lookup(items):
    return f"""data = {table(items)}
function onTick()
  output.setNumber(1, data[math.floor(input.getNumber(1)) % #data + 1])
end"""


def sprite(chance, count):
    """The rectangles that cover an image of blobs, for each colour, in the order of a scan."""
    side = round(2.1 * count**0.5) + 1
    spots = [(chance.random() * side, chance.random() * side, n % 8) for n in range(count // 9 + 2)]
    rows = [
        [min(spots, key=lambda s: math.dist(s[:2], (x, y)))[2] for x in range(side)]
        for y in range(side)
    ]
    found = {}
    for y, row in enumerate(rows):
        for x in range(side):
            if (colour := row[x]) is not None:
                w = next((n for n in range(side - x) if row[x + n] != colour), side - x)
                same = [colour] * w
                h = next((n for n in range(side - y) if rows[y + n][x : x + w] != same), side - y)
                for below in rows[y : y + h]:
                    below[x : x + w] = [None] * w
                found.setdefault(colour, []).append((x, y, w, h))
    return [([chance.randrange(256) for _ in range(3)], each) for each in found.values()]


@script(400)
def rectangles(chance, count):
    rows = [table(chance.randint(1, most) for most in (95, 95, 12, 12)) for _ in range(count)]
    loop = "for _, r in ipairs(boxes) do screen.drawRectF(r[1], r[2], r[3], r[4]) end"
    return drawing([loop], f"boxes = {table(rows)}")


@script(900)
def integers(chance, count):
    return lookup(chance.randint(-500, 4000) for _ in range(count))


@script(250)
def huge_integers(chance, count):
    return lookup(chance.randrange(-(2**63) + 1, 2**63) for _ in range(count))


@script(500)
def range_table(chance, count):
    drag = chance.uniform(900, 1100)
    return lookup(
        round(math.degrees(math.asin(n / count * 0.9)) + n / drag, 3) for n in range(count)
    )


@script(300)
def weights(chance, count):
    return lookup(round(chance.gauss(0, 1), 6) for _ in range(count))


@script(200)
def full_floats(chance, count):
    return lookup(chance.uniform(-1, 1) for _ in range(count))


@script(600)
def quarters(chance, count):
    return lookup(f"{chance.randint(-200, 400) / 4:g}" for _ in range(count))


@script(100)
def waypoints(chance, count):
    rows = [
        f'{{name = "{" ".join(chance.sample(WORDS, 2)).title()}",'
        f" x = {chance.randint(-40000, 40000)},"
        f" y = {round(chance.uniform(-9000, 9000), 1)}, fuel = {chance.choice(['true', 'false'])}}}"
        for _ in range(count)
    ]
    loop = """for _, p in ipairs(places) do
  if p.fuel then screen.drawCircle(p.x / 500, p.y / 500, 2) end
  screen.drawText(p.x / 500, p.y / 500, p.name)
end"""
    return drawing([loop], f"places = {table(rows)}")


@script(30)
def coastlines(chance, count):
    shapes = []
    for _ in range(count):
        x, y = chance.randint(-9000, 9000), chance.randint(-9000, 9000)
        steps = range(chance.randint(4, 25))
        points = [
            (x := x + chance.randint(-90, 90), y := y + chance.randint(-90, 90)) for _ in steps
        ]
        shapes.append(table(map(table, points)))
    loop = """for _, s in ipairs(shapes) do for i = 2, #s do
  screen.drawLine(s[i - 1][1], s[i - 1][2], s[i][1], s[i][2])
end end"""
    return drawing([loop], f"shapes = {table(shapes)}")


@script(60)
def font(chance, count):
    glyphs = [
        f'["{chr(35 + n % 56)}{"x" * (n // 56)}"] = '
        + table(table(chance.randint(0, 1) for _ in range(3)) for _ in range(5))
        for n in range(count)
    ]
    loop = """local text = "#$0:A" .. property.getNumber("Channel")
for i = 1, #text do
  for y, row in ipairs(font[text:sub(i, i)] or {}) do for x, on in ipairs(row) do
    if on == 1 then screen.drawRectF(i * 4 + x, y, 1, 1) end
  end end
end"""
    return drawing([loop], f"font = {table(glyphs)}")


@script(48)
def tile_map(chance, count):
    tile, rows = 0, []
    for _ in range(count):
        row = [tile := chance.randrange(5) if chance.random() < 0.2 else tile for _ in range(48)]
        rows.append(table(row))
    loop = """for y = 1, #tiles do for x = 1, #tiles[y] do
  screen.setColor(0, tiles[y][x] * 50, 0) screen.drawRectF(x, y, 1, 1)
end end"""
    return drawing([loop], f"tiles = {table(rows)}")


@script(12)
def icons(chance, count):
    tables = [
        f"icon{n} = " + table(chance.randrange(16) for _ in range(2 * chance.randint(10, 30)))
        for n in range(count)
    ]
    helper = """
function show(icon, x)
  for i = 1, #icon, 2 do screen.drawRectF(x + icon[i], icon[i + 1], 1, 1) end
end
"""
    lines = [f"show(icon{n}, {chance.randrange(80)})" for n in range(count)]
    return drawing(lines, "\n".join(tables) + helper)


@script(150)
def mesh(chance, count):
    points = [table(round(chance.uniform(-3, 3), 2) for _ in range(3)) for _ in range(count)]
    faces = [table((n + chance.randrange(9)) % count + 1 for _ in range(3)) for n in range(count)]
    loop = """for _, f in ipairs(faces) do
  local a, b, c = points[f[1]], points[f[2]], points[f[3]]
  screen.drawTriangleF(a[1], a[2] + a[3], b[1], b[2] + b[3], c[1], c[2] + c[3])
end"""
    return drawing([loop], f"points = {table(points)}\nfaces = {table(faces)}")


@script(600)
def image_as_table(chance, count):
    rows = [
        table([*colour, 255, *(n for box in boxes for n in box)])
        for colour, boxes in sprite(chance, count)
    ]
    loop = """for i = 1, #image do
  local row = image[i]
  screen.setColor(row[1], row[2], row[3], row[4])
  for n = 5, #row, 4 do screen.drawRectF(row[n], row[n + 1] + 0.5, row[n + 2], row[n + 3]) end
end"""
    return drawing([f"image = {table(rows)}", loop])


@script(600)
def image_as_calls(chance, count):
    lines = []
    for colour, boxes in sprite(chance, count):
        lines += [call("setColor", *colour), *(call("drawRectF", *box) for box in boxes)]
    return drawing(lines)


@script(400)
def image_that_moves(chance, count):
    lines = []
    for colour, boxes in sprite(chance, count):
        lines.append(call("setColor", *colour, *[128] * (chance.random() < 0.3)))
        lines += [call("drawRectF", f"x + {x}", f"y + {y}", w, h) for x, y, w, h in boxes]
    helper = "function logo(x, y)\n" + "\n".join(lines) + "\nend"
    return drawing(["logo(0, 0)", "logo(screen.getWidth() / 2, 3)"], helper)


@script(500)
def pixels(chance, count):
    colours = [[chance.randrange(256) for _ in range(3)] for _ in range(12)]
    lines = []
    for n in range(count):
        lines.append(call("setColor", *chance.choice(colours)))
        lines.append(call("drawRectF", n % 32, n // 32, 1, 1))
    return drawing(lines)


@script(300)
def editor_export(chance, count):
    lines = []
    for _ in range(count):
        x, y, w, h = (chance.randrange(most) for most in (96, 96, 12, 12))
        lines += chance.choices(
            [
                call("drawLine", x, y, x + w + 0.25, y + h + 0.25),
                call("drawRectF", x, y + 0.5, w, h),
                call("drawTriangleF", x, y, x + w, y, x, y + h),
                call("drawText", x, y, f'"{chance.choice(WORDS).upper()}"'),
                call("setColor", *chance.choice([(255, 255, 255), (0, 96, 0), (200, 30, 30, 128)])),
            ],
            [8, 5, 1, 2, 2],
        )
    return drawing(lines)


@script(400)
def rectangles_as_calls(chance, count):
    boxes = [[chance.randint(1, most) for most in (95, 95, 12, 12)] for _ in range(count)]
    return drawing([call("drawRectF", *box) for box in boxes])


@script(84)
def keyboard(chance, count):
    labels = chance.choices("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-*/.,", k=count)
    lines = []
    for n, label in enumerate(labels):
        x, y = 1 + n % 12 * 8, 20 + n // 12 * 9
        lines += call("setColor", 40, 40, 40), call("drawRectF", x, y, 7, 8)
        lines += call("setColor", 255, 255, 255), call("drawText", x + 2, y + 1, f'"{label}"')
    return drawing(lines)


@script(84)
def touch_keys(chance, count):
    code = chance.randint(30, 40)
    keys = [f"if hit({n % 12 * 8}, {n // 12 * 9}) then key = {n + code} end" for n in range(count)]
    return f"""function hit(x, y) return tx >= x and tx < x + 7 and ty >= y and ty < y + 8 end
function onTick()
  tx, ty, key = input.getNumber(3), input.getNumber(4), 0
  {" ".join(keys)}
  output.setNumber(1, key)
end"""


@script(100)
def ruler(chance, count):
    gap, lines = chance.randint(2, 4), []
    for n in range(count):
        lines.append(call("drawLine", n * gap + 3, 0, n * gap + 3, 3 if n % 5 else 6))
        lines += [call("drawText", n * gap, 8, f'"{n * 5}"')] * (n % 10 == 0)
    return drawing(lines)


@script(30)
def graph_paper(chance, count):
    gap, lines = chance.randint(3, 6), [call("setColor", 0, 60, 0)]
    for n in range(count):
        lines += (
            call("drawLine", n * gap, 0, n * gap, 160),
            call("drawLine", 0, n * 2.5, 288, n * 2.5),
        )
    return drawing([*lines, call("drawLine", 0, 0, 288, 160)])


@script(64)
def chessboard(chance, count):
    side, lines = chance.randint(4, 8), []
    for n in range(count):
        shade = 200 if (n + n // 8) % 2 else 30
        lines.append(call("setColor", shade, shade, shade))
        lines.append(call("drawRectF", n % 8 * side, n // 8 * side, side, side))
    return drawing(lines)


@script(120)
def brick_wall(chance, count):
    wide, lines = chance.randint(3, 6) * 2, []
    for row, place in (divmod(n, 20) for n in range(count)):
        lines += [call("setColor", chance.randrange(256), 60, 20)] * (place == 0)
        lines.append(call("drawRect", place * wide + row % 2 * wide // 2, row * 5, wide, 5))
    return drawing(lines)


@script(60)
def scale_in_tenths(chance, count):
    gap = chance.choice([1.2, 1.6, 2.4])
    return drawing([call("drawLine", 0, y, 4, y) for y in (f"{n * gap:g}" for n in range(count))])


@script(72)
def dial(chance, count):
    radius, lines = chance.randint(30, 45), []
    for n in range(count):
        x, y = math.sin(n * math.tau / count), math.cos(n * math.tau / count)
        inner = radius - (3 if n % 6 else 7)
        ends = [round(48 + length * each, 2) for length in (inner, radius) for each in (x, y)]
        lines.append(call("drawLine", *ends))
    return drawing(lines)


@script(24)
def channels(chance, count):
    gain = chance.randint(2, 9)
    lines = [
        f"local v{n} = input.getNumber({n}) * {gain}\n"
        f"if v{n} > {n * 10} then output.setBool({n}, true) end output.setNumber({n + 1}, v{n})"
        for n in range(1, count + 1)
    ]
    return "function onTick()\n" + "\n".join(lines) + "\nend"


@script(700)
def from_zero(chance, count):
    first, *others = (chance.randrange(256) for _ in range(count))
    return lookup([f"[0] = {first}", *others])


@script(200)
def numbered_rows(chance, count):
    rows = [f"[{n + 1}] = " + table(chance.randrange(96) for _ in range(3)) for n in range(count)]
    loop = "for _, c in pairs(circles) do screen.drawCircle(c[1], c[2], c[3]) end"
    return drawing([loop], f"circles = {table(rows)}")


@script(200)
def list_of_calls(chance, count):
    names = ["screen.drawLine", "screen.drawRectF"]
    rows = [table([chance.choice(names), *chance.choices(range(64), k=4)]) for _ in range(count)]
    loop = "for _, c in ipairs(calls) do c[1](c[2], c[3], c[4], c[5]) end"
    return drawing([loop], f"calls = {table(rows)}")


@script(70)
def outlines(chance, count):
    helper = """function outline(p)
  for i = 1, #p - 2, 2 do screen.drawLine(p[i], p[i + 1], p[i + 2], p[i + 3]) end
end"""
    lists = [chance.choices(range(64), k=2 * chance.randint(3, 12)) for _ in range(count)]
    return drawing([f"outline({table(each)})" for each in lists], helper)


@script(150)
def around_a_point(chance, count):
    def placed(name):
        return f"{name}{chance.randint(-20, 20):+}".removesuffix("+0")

    before = "function onTick() x, y = input.getNumber(1), input.getNumber(2) end"
    return drawing([call("drawLine", *map(placed, "xyxy")) for _ in range(count)], before)


@script(150)
def scaled_to_the_screen(chance, count):
    lines = [
        call("drawLine", *(f"{name} * {chance.randint(1, 99) / 100}" for name in "whwh"))
        for _ in range(count)
    ]
    return drawing(["local w, h = screen.getWidth(), screen.getHeight()", *lines])
