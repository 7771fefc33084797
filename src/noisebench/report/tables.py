"""Tables as CSV, in which text stays text, and the layout of their columns."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from statistics import fmean

from noisebench.exhibits import Table

PAGE_CHARACTERS = 140  # on a line of the PDF's tables
PADDING = 4
LONG_WORD = 18  # a longer one is an id or a formula, which the PDF may break


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) and not re.fullmatch(r"[+-][\d.e+%-]*", cell):
        return f"'{cell}"
    return cell


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in [columns, *rows])
    return text.getvalue()


def numeric_columns(table: Table) -> list[bool]:
    """Those that are set flush right: most of their cells begin with a number."""
    columns = [list(filter(None, column[1:])) for column in zip(table.columns, *table.cells, strict=True)]
    return [2 * sum(bool(re.match(r"[+-]?\d[\d.,]*%?($| [\[(])", cell)) for cell in one) > len(one) for one in columns]


def column_widths(table: Table, line: int = PAGE_CHARACTERS, padding: int = PADDING) -> list[float] | None:
    """Relative widths for a table too wide for the page: each column's longest word, and a share of what is left."""
    columns = list(zip(table.columns, *table.cells, strict=True))
    if sum(max(map(len, column)) + padding for column in columns) <= line:
        return None
    least = [min(LONG_WORD, max(map(len, " ".join(column).split()), default=0)) + padding for column in columns]
    wanted = [max(0, fmean(map(len, column)) + padding - word) for column, word in zip(columns, least, strict=True)]
    spare = max(0, line - sum(least)) / max(1, sum(wanted))
    return [word + spare * more for word, more in zip(least, wanted, strict=True)]
