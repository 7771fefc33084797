"""Reads a table as people save it: CSV, TSV or XLSX. Its imports are light, because `list` comes through here."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import compress, islice
from pathlib import Path
from typing import NamedTuple

from noisebench.errors import InputError, unknown

MAX_FILE_BYTES = 10**7
MAX_ROWS = 100_000
HEADER_WITHIN = 100  # rows of a title or of notes may come first
DELIMITERS = ",;\t|"
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks", "description")  # columns that nothing reads
JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in some scripts
DECIMAL_COMMA = re.compile(r"(?<![\d,.])([+-]?\d+),(\d+)(?![\d,]|\.\d)")

Line = tuple[int, Sequence[str]]  # a row's number, as an editor or a spreadsheet shows it, and its cells


class Row(NamedTuple):
    place: str  # the file and the row, for messages
    cells: dict[str, str]  # by the column's name as written; empty cells are left out
    decimal_comma: bool = False  # the file has semicolons, so a comma between digits is a decimal mark
    fault: str = ""  # why the cells cannot be trusted

    def lowered(self) -> dict[str, str]:
        return {column.lower(): cell for column, cell in self.cells.items()}

    def with_points(self, cell: str) -> str:
        """A cell that holds numbers, with 0,125 as 0.125 where that is what the file means."""
        return DECIMAL_COMMA.sub(r"\1.\2", cell) if self.decimal_comma else cell


def tidy(cell: str) -> str:
    """On one line, with no invisible character, and less the apostrophe that shields text from a spreadsheet."""
    if not cell.isprintable():
        cell = "".join(c if c.isprintable() or c in JOINERS else " " * c.isspace() for c in cell.replace("\r\n", "\n"))
    cell = cell.strip()
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path}: the file is above the limit of {MAX_FILE_BYTES // 10**6} MB")
    return content


def decoded(path: Path, content: bytes) -> str:
    """UTF-8 or UTF-16, with or without a byte-order mark. An 8-bit encoding could only be guessed."""
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: the text is not UTF-8. Save the file as UTF-8.") from None


def too_many_rows(path: Path) -> InputError:
    return InputError(f"{path}: the file is above the limit of {MAX_ROWS:,} rows")


def _lines(path: Path, text: str, delimiter: str, strict: bool) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, row {start}: {error}. Is a quotation mark left open?") from None


def _filled(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if "".join(line[1]).strip())


def _header(lines: Sequence[Line], expected: Collection[str]) -> tuple[tuple[int, int], int]:
    """How good the best header is, and its index: the first row that names two expected columns, or else one."""
    scores = []
    for _, cells in lines[:HEADER_WITHIN]:
        names = {tidy(cell).lower() for cell in cells} - {""}
        found = min(2, len(names.intersection(expected)))
        scores.append((found, len(names) > 1 and found > 0))
    best = max(scores, default=(0, False))
    return best, scores.index(best) if scores else 0


def _rows(source: str, lines: Sequence[Line], decimal_comma: bool) -> Iterator[Row]:
    """`lines` start with the header."""
    columns = [tidy(cell) for cell in lines[0][1]]
    seen: set[str] = set()
    for column in filter(None, columns):
        if column.lower() in seen:
            raise InputError(f"{source}, row {lines[0][0]}: the column {column} is there twice")
        seen.add(column.lower())
    for number, written in lines[1:]:
        joined = "".join(written)
        cells = list(map(str.strip if joined.isprintable() and "'" not in joined else tidy, written))
        if cells == columns or cells[0].startswith("# "):
            continue
        named = dict(compress(zip(columns, cells, strict=False), cells))
        named.pop("", None)
        fault = ""
        if len(named) < len(cells) - cells.count(""):
            stray = next(cell for i, cell in enumerate(cells) if cell and not (i < len(columns) and columns[i]))
            fault = f"{stray!r} stands under no column's name. If a cell holds a comma, put it in quotation marks."
        yield Row(f"{source}, row {number}", named, decimal_comma, fault)


def _missing_header(path: Path, lines: Sequence[Line], expected: Collection[str]) -> InputError:
    if not lines:
        return InputError(f"{path}: the file is empty")
    first = unknown("column", tidy(lines[0][1][0])[:60], expected)
    return InputError(f"{path}: no row names the columns. Row {lines[0][0]} starts with the {first}")


def read_table(path: Path, expected: Collection[str]) -> list[Row]:
    """The rows under the header, which is known by naming some of the `expected` columns (given in lower case)."""
    content, delimiter = read_bytes(path), ""
    if content.startswith(OLD_EXCEL):
        raise InputError(f"{path}: this is an old or an encrypted Excel file. Save it as XLSX or CSV.")
    if content.startswith(ZIP):
        from noisebench.workbook import read_sheets

        sheets = {source: list(_filled(lines)) for source, lines in read_sheets(path, content).items()}
    else:
        text = decoded(path, content)
        tops = {d: list(islice(_filled(_lines(path, text, d, False)), HEADER_WITHIN)) for d in DELIMITERS}
        delimiter = max(tops, key=lambda one: _header(tops[one], expected)[0])
        filled = _filled(_lines(path, text, delimiter, strict=text.count('"') % 2 == 1))
        sheets = {str(path): list(islice(filled, MAX_ROWS + HEADER_WITHIN + 1))}
    headers = {source: _header(lines, expected) for source, lines in sheets.items()}
    best = max((score for score, _ in headers.values()), default=(0, 0))
    if not best[0]:
        raise _missing_header(path, next(filter(None, sheets.values()), []), expected)
    tables = {source: sheets[source][start:] for source, (score, start) in headers.items() if score[0] and score[1]}
    tables = tables or {source: sheets[source][start:] for source, (score, start) in headers.items() if score[0]}
    if sum(len(lines) - 1 for lines in tables.values()) > MAX_ROWS:
        raise too_many_rows(path)
    return [row for source, lines in tables.items() for row in _rows(source, lines, delimiter == ";")]


def read_named_sets(path: Path) -> dict[str, dict[str, str]]:
    """A scheme's sets.csv: each set's parameters, as written, by its name."""
    sets: dict[str, dict[str, str]] = {}
    for row in read_table(path, ["name"]):
        name = row.lowered().get("name")
        if row.fault or not name:
            raise InputError(f"{row.place}: {row.fault or 'the set has no name'}")
        if name in sets:
            raise InputError(f"{row.place}, field name: {name} is there twice")
        sets[name] = {column: row.with_points(cell) for column, cell in row.cells.items() if column.lower() != "name"}
    if not sets:
        raise InputError(f"{path}: there is no set under the header")
    return sets
