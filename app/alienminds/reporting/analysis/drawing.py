"""The figures' shared look, and their files. Only `render` loads matplotlib."""

import io
from collections.abc import Iterable, Iterator
from string import ascii_lowercase
from typing import Any

import numpy as np
lazy from matplotlib import style
lazy from matplotlib.axes import Axes
lazy from matplotlib.backends.backend_svg import FigureCanvasSVG
lazy from matplotlib.figure import Figure
lazy from matplotlib.layout_engine import ConstrainedLayoutEngine
lazy from matplotlib.patheffects import Normal
lazy from matplotlib.text import Text

from ...bayes.trials import Floats
from ...engine.run import Json
from .document import Chart
from .numbers import uncapitalised

WIDTH = 7.0
"""Inches: two columns of a journal."""
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#aa4499", "#997700", "#555555")
"""Told apart with any common colour blindness. Each goes with a marker, for print in grey."""
MARKERS = "os^vDP"
GREY = "#555555"
BAR_GREY = "#d4d4d4"
"""For bars of people's responses, on which the models' marks stand out."""
DASHED: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 0.6}
"""For a line that marks chance, zero or a target."""
PANELS_HEADER = ("panel", "series", "x", "value", "low", "high")
"""For the data of a figure whose panels show different things."""
_MEASURES_IN_A_LINE = 3
_SLACK = 0.01
"""A share of the width, for a reader whose font is a little wider."""
_STAMP_INCHES = 0.1
_POINTS_IN_AN_INCH = 72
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
    "pdf.compression": 1,  # The default is slower, for files that are only a little smaller.
    "svg.fonttype": "none",
    "svg.hashsalt": "alienminds",
}


def render(chart: Chart, stamp: str) -> dict[str, bytes]:
    """The SVG and the PDF. Neither holds a date, so the same results give the same bytes."""
    svg, pdf = io.BytesIO(), io.BytesIO()
    with style.context(["default", _STYLE]):
        # The bottom strip is kept for the stamp.
        strip = _STAMP_INCHES / chart.inches[1] if stamp else 0
        layout = ConstrainedLayoutEngine(rect=(_SLACK, strip, 1 - 2 * _SLACK, 1 - strip))
        figure = Figure(figsize=chart.inches, dpi=_POINTS_IN_AN_INCH, layout=layout)
        FigureCanvasSVG(figure)  # The layout then measures text as it is drawn, and without slow hinting.
        chart.draw(figure)
        _letter_panels(figure)
        for axes in figure.axes:  # These stay within the padding, and are slow to measure.
            for artist in (*axes.spines.values(), *axes.lines, *axes.collections):
                artist.set_in_layout(False)
        # Left on the figure, the engine would draw it and lay it out afresh for each file.
        layout.execute(figure)
        figure.set_layout_engine(None)
        # The solver's last digits differ from run to run, and the SVG's identifiers are hashed from them.
        for axes in figure.axes:
            axes.set_position(tuple(np.round(axes.get_position(original=True).bounds, 6)))
        figure.text(0.995, 0.008, stamp, color=GREY, fontsize=6, ha="right", va="bottom")
        figure.savefig(svg, format="svg", metadata={"Date": None})
        for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):  # Or it is measured again.
            axis.set_label_coords(*axis.label.get_position(), axis.label.get_transform())
        # The PDF's lettering is outlines. Journals refuse Type 3 fonts, and embedding TrueType is slow.
        for text in figure.findobj(Text):
            text.set_path_effects([Normal()])
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"svg": svg.getvalue(), "pdf": pdf.getvalue()}


def letter(panel: int) -> str:
    """How a caption names a panel, counted from 0 along the rows. Capitals would be taken for the names of nodes."""
    laps, last = divmod(panel, len(ascii_lowercase))
    return f"({ascii_lowercase[last] * (laps + 1)})"


def _letter_panels(figure: Figure) -> None:
    found = [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    if len(found) > 1:
        for panel, axes in enumerate(found):
            axes.set_title(letter(panel), loc="left", fontweight="bold")


def panels(figure: Figure, rows: int, columns: int, **options: Any) -> Any:
    """A grid of axes, always with two dimensions. The options are those of `Figure.subplots`."""
    return figure.subplots(rows, columns, squeeze=False, **options)


def panels_for(figure: Figure, count: int, rows: int, sharey: bool = False) -> list[Axes]:
    """That many axes, along the rows. The last row may be short."""
    grid = list(panels(figure, rows, -(-count // rows), sharey=sharey).ravel())
    for axes in grid[count:]:
        axes.remove()
    return grid[:count]


class MeasurePanels:
    """A panel for each measure that some rows of results are about."""

    def __init__(self, rows: Iterable[Json]) -> None:
        self._rows: dict[str, list[Json]] = {}
        for row in rows:
            self._rows.setdefault(row["title"], []).append(row)
        self.lines = -(-len(self._rows) // _MEASURES_IN_A_LINE)

    @property
    def in_words(self) -> str:
        """For the end of a caption's sentence. A lone panel has no letter."""
        names = [f"{letter(panel)} {uncapitalised(title)}" for panel, title in enumerate(self._rows)]
        return f": {'; '.join(names)}" if len(names) > 1 else ""

    def drawn_on(self, figure: Figure, sharey: bool = False) -> Iterator[tuple[Axes, str, list[Json], bool]]:
        """Each panel's axes, title and rows, and whether its measure is a share."""
        grid = panels_for(figure, len(self._rows), self.lines, sharey)
        for axes, (title, rows) in zip(grid, self._rows.items(), strict=True):
            yield axes, title, rows, rows[0]["form"].endswith("%")


def floats(values: Any) -> Floats:
    """None becomes NaN, which is not drawn."""
    return np.array(values, dtype=float)


def points(axes: Axes, x: Any, estimates: Any, series: int, **style: Any) -> None:
    """Values with their intervals, in the colour and marker of a series."""
    value, low, high = floats(estimates).T
    colour = style.pop("color", COLOURS[series % len(COLOURS)])
    if not np.isnan(low).all():
        # One line with gaps draws far quicker than a collection of lines.
        ends = np.column_stack([low, high, np.full(len(low), np.nan)]).ravel()
        axes.plot(np.repeat(x, 3), ends, color=colour, linewidth=0.7, solid_capstyle="butt")
    axes.plot(x, value, **{"marker": MARKERS[series % len(MARKERS)], "color": colour, "clip_on": False} | style)


def counting_ticks(axes: Axes, count: int) -> None:
    """Ticks for an x axis that counts from 1."""
    step = next(step for step in (1, 5, 10, 20, 50, count) if count <= 8 * step)
    axes.set(xticks=sorted({1, *range(step, count + 1, step)}), xlim=(0.4, count + 0.6))
