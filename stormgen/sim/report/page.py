"""One HTML page of a batch's tables and plots, with nothing to fetch."""

from collections.abc import Sequence
from importlib.resources import files

import jinja2
import numpy as np

from stormgen.sim.engine.plant import Diagnosis
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.setup import Setup
from stormgen.sim.report import plots, summary

_WORST_SHOWN = 2


def report_page(setup: Setup, results: Results, diagnoses: Sequence[Diagnosis]) -> str:
    plant = setup.conditions.plant
    flights = setup.trace(_shots_to_show(results))
    figures = {
        "paths": plots.paths(flights, plant),
        "misses": plots.misses(results, plant),
        "controls": plots.controls(flights, plant),
    }
    config = {"displaylogo": False, "showSendToCloud": False}
    html = {
        name: figure.to_html(config, include_plotlyjs=name == "paths", full_html=False, div_id=name)
        for name, figure in figures.items()
    }
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    return environment.from_string(template).render(
        setup=setup,
        results=results,
        diagnoses=diagnoses,
        headers=summary.HEADERS,
        row=summary.row,
        specifications=summary.specifications(setup),
        breakdowns=plant.breakdowns(results),
        figures=html,
    )


def _shots_to_show(results: Results) -> list[int]:
    """The median shot at each kind of target, then the worst of all."""
    typical = [
        int(part.shot[np.argsort(part.miss)[len(part) // 2]])
        for part in results.by_motion().values()
    ]
    worst = results.shot[np.argsort(-results.miss)[:_WORST_SHOWN]].tolist()
    return list(dict.fromkeys(typical + worst))
