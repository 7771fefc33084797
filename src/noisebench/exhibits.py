"""Tables, figures and notes as plain data. The report draws them all one way, in HTML, PDF, LaTeX and CSV.

Every string here is plain text: it is escaped wherever it is written.
"""

import math
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from noisebench.records import Interval, Speed

Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_.-]*$")]  # part of a file's name


def number(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, with no exponent for anything that a table would hold."""
    if isinstance(value, int) or not math.isfinite(value):
        return str(value)
    if value == 0 or not 1e-6 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    return f"{value:.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"


def with_interval(value: Interval | Speed) -> str:
    return f"{number(value.median)} [{number(value.low)}, {number(value.high)}]"


class Table(BaseModel):
    kind: Literal["table"] = "table"
    name: Name
    label: str  # the paper's own "Table 1", or a short title for one of ours
    caption: str
    columns: list[str]
    rows: list[list[str | int | float]]

    @model_validator(mode="after")
    def _rectangular(self) -> Self:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"table {self.name} has a row that does not fit its columns")
        return self

    @property
    def cells(self) -> list[list[str]]:
        return [[cell if isinstance(cell, str) else number(cell) for cell in row] for row in self.rows]


class Point(BaseModel):
    x: int | float | str
    y: float
    low: float | None = None
    high: float | None = None
    series: str = ""
    panel: str = ""
    label: str = ""  # this and the next two are for figures of the kind "points"
    published: bool = False  # drawn hollow
    front: bool = False  # joined by a staircase

    @classmethod
    def of(cls, x: int | float | str, y: Interval, series: str = "", panel: str = "") -> "Point":
        return cls(x=x, y=y.median, low=y.low, high=y.high, series=series, panel=panel)


class Figure(BaseModel):
    kind: Literal["lines", "bars", "points", "parity"]  # parity: loose points, and the line y = x
    name: Name
    label: str
    caption: str
    x_label: str
    y_label: str
    points: list[Point]
    log2_x: bool = False
    log_y: bool = False
    share_y: bool = True  # between panels


class Note(BaseModel):
    kind: Literal["note"] = "note"
    label: str
    text: str
    headline: bool = False  # also on the first page


Exhibit = Annotated[Table | Figure | Note, Field(discriminator="kind")]
