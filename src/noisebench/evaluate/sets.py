"""From words or a file to checked parameter sets. A bad row becomes a set with a fault, and stops nothing."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path

from noisebench.errors import InputError, unknown
from noisebench.evaluate import subjects
from noisebench.evaluate.cells import Cell, Notation, read_cell
from noisebench.evaluate.subjects import Subject
from noisebench.parameters import Value, as_words
from noisebench.tabular import REMARKS, Row, read_table, tidy

MAX_SETS = 100_000
MAX_NAME = 200
COLUMNS = ("name", "scheme", "set", *REMARKS)
BLANKS = ("-", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na")  # in a column of another scheme
COMMAND_LINE = "the command line"


@dataclass(frozen=True, slots=True)
class GivenSet:
    name: str
    scheme: str
    parameters: dict[str, Value]  # all of them if it has no fault, and otherwise those that were written
    place: str
    fault: str = ""
    swept: tuple[str, ...] = ()  # the parameters that its row gives several values


@dataclass(slots=True)
class _Sweep:
    row: Row
    name: str
    scheme: str
    subject: Subject | None = None
    cells: dict[str, Cell] = field(default_factory=dict)
    fault: str = ""

    @property
    def count(self) -> int:
        return 1 if self.fault else math.prod([cell.count for cell in self.cells.values()])

    def sets(self) -> Iterator[GivenSet]:
        if self.fault or not self.subject:
            written: dict[str, Value] = {c: cell for c, cell in self.row.cells.items() if c.lower() not in COLUMNS}
            yield GivenSet(self.name or self.scheme, self.scheme, written, self.row.place, self.fault)
            return
        swept = tuple(name for name, cell in self.cells.items() if cell.count > 1)
        for choice in product(*self.cells.values()):
            written, fault = dict(zip(self.cells, choice, strict=True)), ""
            try:
                values = self.subject.parameters(written).values()
            except InputError as error:
                values, fault = written, str(error)
            except Exception as error:  # a user's own rules may raise anything
                values, fault = written, f"the scheme's rules raised {error!r}"
            shown = as_words({key: values.get(key, written[key]) for key in (swept if self.name else written)})
            name = f"{self.name} ({shown})" if self.name and shown else self.name or shown or "main"
            yield GivenSet(name, self.subject.name, values, self.row.place, fault, swept)


class _Reader:
    def __init__(self, shared: Mapping[str, str]) -> None:
        self.shared, self.subject = shared, cache(self._subject)
        self.column = cache(self._column)

    @staticmethod
    def _subject(scheme: str) -> Subject | str:
        """Or the fault, which is as slow to word as the subject is to load."""
        try:
            return Subject.named(scheme)
        except InputError as error:
            return str(error)

    @staticmethod
    def _column(scheme: str, column: str, noun: str) -> tuple[str, type] | str:
        kind = Subject.named(scheme).kind
        if column in kind.names():
            return kind.declaration(column)
        known = [*kind.names().values(), *COLUMNS[:3]]
        return ("set", str) if column == "set" else str(unknown(f"{noun} for {scheme}:", column, known))

    def _read(self, sweep: _Sweep, cells: Mapping[str, str], own: Mapping[str, str]) -> str:
        """Fills in the sweep, and returns its fault."""
        if len(sweep.name) > MAX_NAME:
            sweep.name = sweep.name[:MAX_NAME]
            return f"the name is above the limit of {MAX_NAME} characters"
        if not sweep.scheme:
            strays = [str(unknown("column", column, ["scheme"])) for column in cells if column not in COLUMNS]
            return next((text for text in strays if "Did you mean" in text), "no scheme is named")
        if isinstance(subject := self.subject(sweep.scheme), str):
            return subject
        sweep.subject, row = subject, sweep.row
        notation: Notation = "words" if row.place == COMMAND_LINE else "semicolons" if row.decimal_comma else "commas"
        for column, text in cells.items():
            if column in COLUMNS and column != "set":
                continue
            found = self.column(subject.name, column, "parameter" if notation == "words" else "column")
            if isinstance(found, str):
                if text.lower() in BLANKS:
                    continue
                return found
            try:
                sweep.cells[found[0]] = read_cell(text, found[1], notation if column in own else "words")
            except ValueError as error:
                return f"{found[0]}: {error}"
        return ""

    def sweeps(self, row: Row) -> Iterator[_Sweep]:
        own = row.lowered()
        cells = {**self.shared, **own}
        for scheme in [one.strip() for one in cells.get("scheme", "").strip("[]").replace(";", ",").split(",")]:
            sweep = _Sweep(row, cells.get("name", ""), scheme)
            sweep.fault = row.fault or self._read(sweep, cells, own)
            yield sweep


def expand(rows: Iterable[Row], shared: Mapping[str, str] | None = None) -> list[GivenSet]:
    """`shared` fills the cells that a row leaves empty. The sets are counted before any is made.

    One of them at least must be valid.
    """
    reader, sweeps, total = _Reader(shared or {}), [], 0
    for row in rows:
        for sweep in reader.sweeps(row):
            sweeps.append(sweep)
            total += sweep.count
            if total > MAX_SETS:
                raise InputError(f"{row.place}: this expands to more than the limit of {MAX_SETS:,} sets")
    sets = [one for sweep in sweeps for one in sweep.sets()]
    if all(one.fault for one in sets):
        faults = {one.fault: one.place for one in reversed(sets[:5])}
        lines = [f"{place}: {fault}".removeprefix(f"{COMMAND_LINE}: ") for fault, place in reversed(faults.items())]
        raise InputError("\n".join(lines + [f"None of the {len(sets)} sets is valid."] * (len(sets) != 1)))
    return sets


def read_sets(source: str | Path, words: Mapping[str, str]) -> Sequence[GivenSet]:
    """`source` is a scheme, a problem or a file."""
    path, words = Path(source), {name: tidy(value) for name, value in words.items()}
    if isinstance(source, str) and (source.lower() in subjects.names() or not (path.suffix or path.exists())):
        return expand([Row(COMMAND_LINE, words | {"scheme": Subject.named(source).name})])
    if path.suffix.lower() in (".yaml", ".yml", ".json"):
        from noisebench.evaluate.yaml_rows import read_yaml

        rows = read_yaml(path)
    else:
        parameters = Subject.named(words["scheme"]).kind.names() if "scheme" in words else {}
        rows = read_table(path, [*COLUMNS[:3], *parameters])
    if not rows:
        raise InputError(f"{path}: the file holds no set")
    return expand(rows, words)
