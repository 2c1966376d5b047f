"""Rows for the passes whose results are too long or too dense to read. rows.py explains tables.

Such a row's name starts with the size of its result. The result still runs beside the source.
In its Lua, `<20: {#95}>` stands for twenty of `{#95},` with a random number below 95 in each.
"""

import random
import re
from typing import NamedTuple

from tests.optimize.passes.rows import Row, table
from tests.programs.data import data_program
from tests.programs.strict_game import difference


class SizedRow(NamedTuple):
    row: Row
    source: str
    size: int

    def __str__(self):
        return self.row.name

    def check(self):
        _, after, _ = self.row.run(self.source, self.row.name)
        assert difference(self.source, after) is None, after
        assert len(after) == self.size, after


def noisy(text):
    """The text with its random parts filled in, the same on every run."""

    def repeated(match):
        chance, item = random.Random(match[0]), match[2]
        items = (
            re.sub(r"#(\d+)", lambda most: str(chance.randrange(int(most[1]))), item)
            .replace("@", str(at + 1))
            for at in range(int(match[1]))
        )  # fmt: skip
        return (" " if item.endswith((")", ";")) else ", ").join(items)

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
