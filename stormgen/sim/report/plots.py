"""The report's figures, as plotly describes them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from stormgen.sim.engine.lockstep import Array
from stormgen.sim.engine.plant import Path, Plant
from stormgen.sim.engine.results import Flight, Results
from stormgen.sim.engine.targets import MOTIONS
from stormgen.sim.report.summary import distance

# Okabe and Ito's palette, which people with any colour vision can tell apart.
COLOURS = ("#0072b2", "#009e73", "#e69f00", "#cc79a7", "#d55e00", "#56b4e9", "#000000", "#8c6d31")

_MOST_POINTS = 1500  # on one line
_MOST_MARKERS = 5000
_SMALLEST_MISS = 0.005  # where a log axis starts


def label(flight: Flight, plant: type[Plant]) -> str:
    result = flight.result
    target = "".join(f", {motion}" for motion in plant.breakdowns(result).get("motion", ()))
    return f"shot {result.shot[0]}{target}: {distance(flight.miss, result.unit)}"


def paths(flights: Sequence[Flight], plant: type[Plant]) -> Any:
    """Each shot and its target, as the plant draws them."""
    figure, lines = go.Figure(), []
    for flight, colour in zip(flights, COLOURS, strict=False):
        kept = _thinned(len(flight.time))
        group = {
            "name": label(flight, plant),
            "legendgroup": label(flight, plant),
            "line_color": colour,
        }
        own, target = group | {"mode": "lines"}, group | {"showlegend": False, "opacity": 0.55}
        target |= {"mode": "lines+markers", "marker_size": 12 * (kept == kept[-1])}
        target |= {"marker_opacity": 1, "marker_line_width": 0}
        lines.append(
            Path(flight.time[kept], flight.position[kept], flight.target[kept], own, target)
        )
    plant.draw_paths(figure, lines)
    return _styled(figure, 600)


def misses(results: Results, plant: type[Plant]) -> Any:
    """The share of shots within each miss, and each shot's miss against its heading."""
    steers = "heading" in plant.breakdowns(results)
    figure = make_subplots(cols=1 + steers, horizontal_spacing=0.1)
    for name, part in results.by_motion().items():
        colour = COLOURS[MOTIONS.index(name)]
        sizes = np.maximum(part.miss, _SMALLEST_MISS)
        kept = _thinned(len(part))
        style = {"name": name, "legendgroup": name, "row": 1}
        figure.add_scatter(
            x=np.sort(sizes)[kept],
            y=100 * (kept + 1) / len(part),
            line={"color": colour, "shape": "hv"},
            showlegend=steers,
            col=1,
            **style,
        )
        if steers:
            some = slice(_MOST_MARKERS // len(MOTIONS))
            figure.add_scatter(
                x=part.heading[some],
                y=sizes[some],
                customdata=part.shot[some],
                hovertemplate="shot %{customdata}: %{y:.2f} " + results.unit,
                mode="markers",
                marker={"color": colour, "size": 5, "opacity": 0.75},
                showlegend=False,
                col=2,
                **style,
            )
    title = f"miss ({results.unit})" if results.unit else "miss"
    miss_axis: dict[str, Any] = {"title": title, "type": "log", "dtick": 1}
    ends = np.append(np.maximum(results.miss, _SMALLEST_MISS), results.hit_radius)
    miss_axis["range"] = np.log10((ends.min() / 1.5, ends.max() * 1.5))
    limit = {"line_dash": "dash", "line_color": "#888", "line_width": 1, "row": 1}
    figure.update_xaxes(miss_axis, col=1)
    figure.update_yaxes(title="shots within it (%)", range=(0, 102), col=1)
    figure.add_vline(results.hit_radius, col=1, **limit)
    if steers:
        figure.update_xaxes(title="launch heading (degrees)", range=(0, 360), dtick=90, col=2)
        figure.update_yaxes(miss_axis, col=2)
        figure.add_hline(results.hit_radius, col=2, **limit)
    return _styled(figure, 420)


def controls(flights: Sequence[Flight], plant: type[Plant]) -> Any:
    """Commands and rates against time, for one shot at a time."""
    figure = make_subplots(rows=2, shared_xaxes=True, vertical_spacing=0.06)
    owners = []
    for flight in flights:
        for row, series in enumerate((flight.fins, flight.rates), 1):
            for name, colour, values in zip(plant.rate_names, COLOURS, series.T, strict=False):
                owners.append(flight)
                figure.add_scatter(
                    x=flight.time.astype(np.float32),
                    y=values.astype(np.float32),
                    name=name,
                    legendgroup=name,
                    showlegend=row == 2,
                    line={"color": colour, "width": 1.5},
                    visible=flight is flights[0],
                    row=row,
                    col=1,
                )
    buttons = [
        {
            "label": label(flight, plant),
            "args": [{"visible": [owner is flight for owner in owners]}],
        }
        for flight in flights
    ]
    menu = {"buttons": buttons, "x": 0, "xanchor": "left", "y": 1.02, "yanchor": "bottom"}
    figure.update_layout(updatemenus=[menu], hovermode="x unified")
    figure.update_yaxes(title=plant.control_label, row=1)
    figure.update_yaxes(title=plant.rate_label, row=2)
    figure.update_xaxes(title="time after launch (s)", row=2)
    return _styled(figure, 500)


def _thinned(count: int) -> Array:
    """Evenly spaced indices, the last one included."""
    return np.linspace(0, count - 1, min(count, _MOST_POINTS)).round().astype(int)


def _styled(figure: Any, height: int) -> Any:
    return figure.update_layout(
        template="plotly_white",
        height=height,
        margin={"l": 10, "r": 10, "t": 32, "b": 10},
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        font_family="system-ui, sans-serif",
    )
