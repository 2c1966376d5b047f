"""Rows for the passes whose results are too long or too dense to read. rows.py explains tables.

Such a row's name starts with the size of its result. The result still runs beside the source.
In its Lua, `<20: {#95}>` stands for twenty of `{#95},` with a random number below 95 in each.
There `&` is the last such number again, and `$(a|b)` is one of those.
"""

import random
import re
from functools import cache
from typing import NamedTuple

from tests.optimize.passes.rows import Row, table
from tests.programs.data import data_program
from tests.programs.strict_game import difference

_difference = cache(difference)  # since guards.py checks each row hundreds of times


class SizedRow(NamedTuple):
    row: Row
    source: str
    size: int

    def __str__(self):
        return self.row.name

    def check(self):
        _, after, _ = self.row.run(self.source, self.row.name)
        assert _difference(self.source, after) is None, after
        assert len(after) == self.size, after


def noisy(text):
    """The text with its random parts filled in, the same on every run."""

    def repeated(match):
        chance, item, last = random.Random(match[0]), match[2], [""]

        def number(mark):
            last[0] = str(chance.randrange(int(mark[1]))) if mark[1] else last[0]
            return last[0]

        def filled(at):
            chosen = re.sub(r"\$\((.*?)\)", lambda ways: chance.choice(ways[1].split("|")), item)
            return re.sub(r"#(\d+)|&", number, chosen).replace("@", str(at + 1))

        items = list(map(filled, range(int(match[1]))))
        return (" " if items[0].endswith((")", ";")) else ", ").join(items)

    return re.sub(r"<(\d+): ([^>]*)>", repeated, text)


def sized_table(the_pass, text):
    rows = table(the_pass, fires="", must_not_fire=noisy(text))
    return [SizedRow(row, row.source, int(row.name.partition(":")[0])) for row in rows]


def seeded_table(the_pass, text):
    """For each `seed:size` in the text, a row of that seed's random data."""
    rows = ""
    for seed, size in re.findall(r"(\d+):(\d+)", text):
        rows += f"-- {size}: seed {seed} (after drop_locals)\n"
    return [
        each._replace(source=data_program(int(each.row.name.split()[2])))
        for each in sized_table(the_pass, rows)
    ]
