"""Draws a figure. Series differ in marker, dash or hatch as well as in colour, so that they survive grey print."""

import io
import math
import warnings
from itertools import cycle
from typing import Any

import matplotlib
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from matplotlib.transforms import Bbox
from matplotlib.typing import ColorType

from noisebench.exhibits import Figure, Point

MARKERS = "os^Dv<>PX"
DASHES = ["-", "--", "-.", ":"]
HATCHES = ["", "///", "...", "xxx", "\\\\\\", "---"]
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
PANELS_IN_A_ROW = 3
LABEL_CHARACTERS = 28


def _errors(points: list[Point]) -> list[list[float]] | None:
    if all(point.low is None for point in points):
        return None
    return [
        [0 if point.low is None else max(0, point.y - point.low) for point in points],
        [0 if point.high is None else max(0, point.high - point.y) for point in points],
    ]


def _power_of_two(value: float, _position: object) -> str:
    exponent = math.log2(value)
    return "2" + str(int(exponent)).translate(SUPERSCRIPTS) if exponent.is_integer() and value > 512 else f"{value:g}"


def _loose_points(axes: Axes, points: list[Point], colour: ColorType, marker: str, dash: str) -> None:
    """One series. Its front is a staircase: the least y at which each x can be had."""
    name = points[0].series
    for published, fill, suffix in ((False, colour, ""), (True, "white", ", published")):
        if own := [point for point in points if point.published == published]:
            xs, ys, label = [point.x for point in own], [point.y for point in own], (name + suffix).lstrip(", ")
            axes.plot(xs, ys, ls="none", marker=marker, mfc=fill, mec=colour, mew=1, zorder=4 - published, label=label)
    if front := sorted((float(point.x), point.y) for point in points if point.front):
        xs, ys = [x for x, _ in front], [y for _, y in front]
        label = f"{name}, Pareto front".lstrip(", ")
        axes.plot(xs, ys, drawstyle="steps-pre", ls=dash, lw=1, color=colour, zorder=2, label=label)
        axes.plot(xs, ys, ls="none", marker="o", ms=10, mfc="none", mec="0.2", mew=0.5, zorder=2)


def _label_points(axes: Axes, points: list[Point]) -> None:
    """Each label takes the first free corner of its point, and is left out if there is none."""
    frame = axes.get_window_extent()
    centres = axes.transData.transform([(float(point.x), point.y) for point in points])
    taken = [Bbox.from_bounds(x - 6, y - 6, 12, 12) for x, y in centres]
    for point in (point for point in points if point.label):
        text = point.label if len(point.label) <= LABEL_CHARACTERS else f"{point.label[: LABEL_CHARACTERS - 1]}…"
        for right, up in ((1, -1), (-1, 1), (1, 1), (-1, -1)):
            corner: dict[str, Any] = {"ha": "left" if right > 0 else "right", "va": "bottom" if up > 0 else "top"}
            corner |= {"textcoords": "offset points", "fontsize": 6.5, "in_layout": False, "zorder": 5}
            label = axes.annotate(text, (float(point.x), point.y), (5 * right, 3 * up), **corner)
            box = label.get_window_extent()
            if frame.contains(*box.min) and frame.contains(*box.max) and not box.count_overlaps(taken):
                taken.append(box)
                break
            label.remove()


def _panel(axes: Axes, figure: Figure, points: list[Point], series: list[str]) -> None:
    places = list(dict.fromkeys(point.x for point in points))
    categorical = figure.kind == "bars" or any(isinstance(place, str) for place in places)
    present = [name for name in series if any(point.series == name for point in points)]
    styles = zip(series, cycle(sns.color_palette("colorblind")), cycle(MARKERS), cycle(DASHES), cycle(HATCHES))
    for name, colour, marker, dash, hatch in styles:
        own = [point for point in points if point.series == name]
        if not own:
            continue
        xs = [float(places.index(point.x) if categorical else point.x) for point in own]
        ys = [point.y for point in own]
        if figure.kind == "bars":
            width = 0.8 / len(present)
            xs = [x - 0.4 + width * (present.index(name) + 0.5) for x in xs]
            axes.bar(xs, ys, width, color=colour, hatch=hatch, edgecolor="0.15", linewidth=0.5, label=name)
        elif figure.kind == "points":
            _loose_points(axes, own, colour, marker, dash)
        elif figure.kind == "parity":
            sns.scatterplot(x=xs, y=ys, ax=axes, color=colour, marker=marker, label=name, legend=False)
            axes.axline((xs[0], xs[0]), slope=1, color="0.4", linewidth=0.8)
        else:
            sns.lineplot(x=xs, y=ys, ax=axes, color=colour, marker=marker, linestyle=dash, label=name, legend=False)
        if errors := _errors(own):
            ink = "black" if figure.kind == "bars" else colour
            axes.errorbar(xs, ys, errors, fmt="none", ecolor=ink, elinewidth=0.8, capsize=2)

    if categorical:
        labels = [str(place) for place in places]
        crowded = max(map(len, labels)) * len(labels) > 110 * axes.get_position().width
        axes.set_xticks(range(len(places)), labels, rotation=30 * crowded, ha="right" if crowded else "center")
        axes.grid(visible=False, axis="x")
    elif figure.log2_x and (figure.kind == "points" or len(places) > 48):
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter(FuncFormatter(_power_of_two))
    elif figure.log2_x:
        axes.set_xscale("log", base=2)
        crowded = len(places) > 24 * axes.get_position().width
        axes.set_xticks(sorted(float(place) for place in places)[:: 1 + crowded])
        axes.xaxis.set_major_formatter(FuncFormatter(_power_of_two))
    elif figure.kind == "points" and not all(isinstance(place, int) for place in places):
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    elif all(isinstance(place, int) for place in places):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 4, 5, 10]))
    if figure.log_y:
        axes.set_yscale("log")
        heights = [point.y for point in (figure.points if figure.share_y else points)]
        least, most = min(heights), max(heights)
        ticks = MaxNLocator(5) if most < 5 * least else LogLocator(subs=(1, 2, 5) if most < 300 * least else (1,))
        axes.yaxis.set_major_locator(ticks)
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.yaxis.set_minor_formatter(NullFormatter())


def _canvas(figure: Figure) -> Canvas:
    panels = list(dict.fromkeys(point.panel for point in figure.points))
    series = list(dict.fromkeys(point.series for point in figure.points))
    columns = 2 if len(panels) == 4 else min(len(panels), PANELS_IN_A_ROW)
    rows = math.ceil(len(panels) / columns)
    canvas = Canvas(figsize=(7.2, 0.6 + (3.4 if figure.kind == "points" else 2.5) * rows), layout="constrained")
    grid = list(canvas.subplots(rows, columns, sharey=figure.share_y, squeeze=False).flat)
    for unused in grid[len(panels) :]:
        unused.remove()
    legend: dict[str, Artist] = {}
    for index, (axes, panel) in enumerate(zip(grid, panels, strict=False)):
        _panel(axes, figure, [point for point in figure.points if point.panel == panel], series)
        axes.set(title=panel, xlabel=figure.x_label, ylabel="" if index % columns else figure.y_label)
        legend |= {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    if not figure.log_y and all(point.y >= 0 for point in figure.points):
        for axes in grid:
            axes.set_ylim(bottom=0)
    if legend:
        across = max(1, min(len(legend), 90 // (max(map(len, legend)) + 6)))
        canvas.legend(legend.values(), legend, loc="outside upper center", ncols=across, frameon=False)
    if any(point.label for point in figure.points):
        canvas.draw_without_rendering()  # labels are placed in the final layout
        canvas.set_layout_engine("none")
        for axes, panel in zip(grid, panels, strict=False):
            _label_points(axes, [point for point in figure.points if point.panel == panel])
    return canvas


def render(figure: Figure) -> dict[str, bytes]:
    """The figure's files, by suffix. The same points give the same bytes."""
    style = sns.axes_style("whitegrid") | sns.plotting_context("paper")
    style |= {"font.family": "DejaVu Sans", "text.parse_math": False, "svg.hashsalt": "noisebench", "pdf.fonttype": 42}
    files = {}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a user's label in a script that the font lacks
        canvas = _canvas(figure)
        for suffix, undated in (("svg", {"Date": None}), ("pdf", {"CreationDate": None})):
            buffer = io.BytesIO()
            canvas.savefig(buffer, format=suffix, metadata=undated)
            files[suffix] = buffer.getvalue()
    return files
