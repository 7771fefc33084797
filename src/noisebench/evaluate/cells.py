"""What a cell stands for: a value, a list, or a range. A range is counted without being written out."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Literal

from noisebench.parameters import MAX_INTEGER_BITS, parse_integer, parse_real

# Where the cell comes from, which decides what a comma between digits means.
Notation = Literal["words", "commas", "semicolons"]
RANGE = re.compile(r"(?P<low>[^:]+?)\.\.(?P<high>[^:]+)(:(?P<times>[x*])?(?P<step>[^:]+))?")
POWER = re.compile(r"(\d+)(?:\^|\*\*)([+-]?\d{1,4})")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[,' ])\d{3}((?P=mark)\d{3})*([.,]\d+)?")
ONE_COMMA = re.compile(r"[+-]?\d+,\d+([eE][+-]?\d+| ?%)?")
AS_LIST = "for a list, put a space after each comma"


@dataclass(frozen=True)
class Run:
    count: int
    at: Callable[[int], str]


@dataclass(frozen=True)
class Cell:
    runs: tuple[Run, ...]

    @cached_property
    def count(self) -> int:
        return sum(run.count for run in self.runs)

    def __iter__(self) -> Iterator[str]:
        return (run.at(index) for run in self.runs for index in range(run.count))


def _single(text: str) -> Run:
    return Run(1, lambda _: text)


def _log2(value: Fraction) -> float:
    return math.log2(value.numerator) - math.log2(value.denominator)  # the value may be too large for a float


def _range(found: re.Match[str], kind: type) -> Run:
    def exact(text: str) -> Fraction:
        return Fraction(parse_integer(text) if kind is int else repr(parse_real(text)))

    def written(value: Fraction) -> str:
        return str(value) if kind is int else repr(float(value))

    low, high = exact(found["low"]), exact(found["high"])
    times, step = bool(found["times"]), found["step"]
    ends = [POWER.fullmatch(found[end]) for end in ("low", "high")]
    if not step and ends[0] and ends[1] and ends[0][1] == ends[1][1]:
        times, step = True, ends[0][1]
    if low > high:
        raise ValueError(f"the range {found[0]} is empty: write the lower end first")
    if not step and kind is float:
        raise ValueError(f"the range {found[0]} needs a step, as in 0.1..0.2:0.05")
    stride = exact(step or "1")
    if not times:
        if stride <= 0:
            raise ValueError(f"the step of {found[0]} must be above 0")
        return Run((high - low) // stride + 1, lambda index: written(low + index * stride))
    if low <= 0 or stride < Fraction(101, 100):
        raise ValueError(f"the range {found[0]} must start above 0, and its factor must be at least 1.01")
    span = high / low
    count = int(_log2(span) / _log2(stride)) + 2
    if count > MAX_INTEGER_BITS + 2:
        raise ValueError(f"the range {found[0]} is above the limit of {MAX_INTEGER_BITS} multiplications")
    while stride ** (count - 1) > span:  # the logarithms only come close
        count -= 1
    return Run(count, lambda index: written(low * stride**index))


def _without_commas_in_numbers(text: str, kind: type, notation: Notation) -> str:
    """A comma may be a decimal mark, group thousands, or separate a list's items. It is never guessed which."""
    if ONE_COMMA.fullmatch(text):
        whole, _, decimals = text.partition(",")
        if kind is float and (notation == "semicolons" or whole.lstrip("+-") == "0"):
            return f"{whole}.{decimals}"
        if kind is int and re.fullmatch(r"(0{1,2}|0{4,})|\d+[eE].*", decimals):
            return f"{whole}.{decimals}"
        if (kind is float or notation == "semicolons") and not GROUPED.fullmatch(text):
            number = "a decimal point" if kind is float else "a whole number"
            raise ValueError(f"{text} is ambiguous: write {number} or, {AS_LIST}")
    if GROUPED.fullmatch(text) and (notation != "words" or kind is float or re.search(r"[,' ]0", text)):
        raise ValueError(f"{text} is ambiguous: write a number with no separator or, {AS_LIST}")
    if kind is float and (notation == "semicolons" or re.search(r"(?<![\d.])0,\d", text)):
        return re.sub(r"(?<!\d,)(?<!\d)(\d+),(\d+)(?!\d|,\d|\.\d)", r"\1.\2", text)
    return text


@lru_cache(maxsize=4096)
def read_cell(text: str, kind: type, notation: Notation) -> Cell:
    """`kind` is the parameter's: int, float or str. Only numbers have ranges, so uniform:-2..2 is one value."""
    if text.isdecimal():
        return Cell((_single(text),))
    if bracketed := re.fullmatch(r"\[(.*)\]|\{(.*)\}|\((.*)\)", text):
        text = bracketed[bracketed.lastindex or 0]
    if kind is str:
        items = [item.strip() for item in re.split(r"[;|]|(?<!\d),|,(?!\d)", text)]
    else:
        text = re.sub(r" ?(\^|\*\*|/|\.\.|:) ?", r"\1", " ".join(text.removeprefix("=").split()))
        text = re.sub(r" step ", ":", text.replace("\N{MINUS SIGN}", "-").replace(" %", "%"))
        if not bracketed or (kind is float and notation == "semicolons"):
            text = _without_commas_in_numbers(text, kind, notation)
        items = re.split(r"[,;| ]+", text)
    runs = []
    for item in filter(None, items):
        found = RANGE.fullmatch(item) if kind is not str else None
        if not found and kind is not str:
            try:  # now, so that a remark in a cell is one fault and not a sweep over its words
                (parse_integer if kind is int else parse_real)(item)
            except ValueError as error:
                raise ValueError(str(error) if item == text else f"{error}, in {text[:200]!r}") from None
        runs.append(_range(found, kind) if found else _single(item))
    if not runs:
        raise ValueError("the list is empty")
    return Cell(tuple(runs))
