"""The figures' shared look, and their files. Only `render` loads matplotlib."""

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...bayes.trials import Floats
from .document import Chart, Data

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

WIDTH = 7.0
"""Inches: two columns of a journal."""
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#aa4499", "#997700", "#555555")
"""Told apart with any common colour blindness. Each goes with a marker, for print in grey."""
MARKERS = "os^vDP"
GREY = "#555555"
_STYLE: dict[Any, Any] = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica"],
    "font.size": 7.5,
    "axes.titlesize": 8,
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "legend.frameon": False,
    "legend.fontsize": 7,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "alienminds",
}


def render(chart: Chart, stamp: str) -> dict[str, bytes]:
    """The SVG and the PDF. Neither holds a date, so the same results give the same bytes."""
    from matplotlib import style
    from matplotlib.figure import Figure
    from matplotlib.patheffects import Normal
    from matplotlib.text import Text

    svg, pdf = io.BytesIO(), io.BytesIO()
    with style.context(["default", _STYLE]):
        figure = Figure(figsize=chart.inches)
        chart.draw(figure)
        figure.text(0.995, 0.008, stamp, color=GREY, fontsize=6, ha="right", va="bottom")
        figure.savefig(svg, format="svg", metadata={"Date": None})
        # The PDF's lettering is outlines. Journals refuse Type 3 fonts, and embedding TrueType is slow.
        for text in figure.findobj(Text):
            text.set_path_effects([Normal()])
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"svg": svg.getvalue(), "pdf": pdf.getvalue()}


def warm_up() -> None:
    """Load matplotlib and its fonts, which takes as long as drawing several figures."""
    render(Chart(Data("", "", []), "", (1, 1), lambda figure: None), "Data")


def panels(figure: "Figure", rows: int, columns: int, margins: Sequence[float], **spacing: Any) -> Any:
    """A grid of axes within margins in inches: left, right, top, bottom. Automatic layout would double the time."""
    (width, height), (left, right, top, bottom) = figure.get_size_inches(), margins
    edges = {"left": left / width, "right": 1 - right / width, "top": 1 - top / height, "bottom": bottom / height}
    return figure.subplots(rows, columns, squeeze=False, gridspec_kw=edges | spacing)


def floats(values: Any) -> Floats:
    """None becomes NaN, which is not drawn."""
    return np.array(values, dtype=float)


def points(axes: "Axes", x: Any, estimates: Any, series: int, **style: Any) -> None:
    """Values with their intervals, in the colour and marker of a series."""
    value, low, high = floats(estimates).T
    colour = style.pop("color", COLOURS[series % len(COLOURS)])
    axes.vlines(x, low, high, color=colour, linewidth=0.7)
    axes.plot(x, value, **{"marker": MARKERS[series % len(MARKERS)], "color": colour, "clip_on": False} | style)


def counting_ticks(axes: "Axes", count: int) -> None:
    """Ticks for an x axis that counts from 1."""
    step = next(step for step in (1, 5, 10, 20, 50, count) if count <= 8 * step)
    axes.set(xticks=sorted({1, *range(step, count + 1, step)}), xlim=(0.4, count + 0.6))
