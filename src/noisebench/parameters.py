"""Typed parameter sets, read as people write them."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError

from noisebench.errors import InputError, unknown

Value = int | float | str
MAX_INTEGER_BITS = 4096


def _bounded(integer: int) -> int:
    if abs(integer) > 2**MAX_INTEGER_BITS:
        raise ValueError(f"the number is above the limit of 2^{MAX_INTEGER_BITS}")
    return integer


def parse_integer(written: object) -> int:
    """Reads 4096, 4096.0, 2^12 and 2**12, exactly. A float too large to be exact is refused."""
    text = str(written).strip()
    if len(text) > MAX_INTEGER_BITS // 3:
        raise ValueError(f"the number is above the limit of 2^{MAX_INTEGER_BITS}")
    if power := re.fullmatch(r"(\d+)\s*(?:\^|\*\*)\s*(\d+)", text):
        base, exponent = int(power[1]), int(power[2])
        if (base.bit_length() - 1) * exponent > MAX_INTEGER_BITS:
            raise ValueError(f"{text} is above the limit of 2^{MAX_INTEGER_BITS}")
        return _bounded(base**exponent)
    if re.fullmatch(r"[+-]?\d+(_\d+)*", text):
        return _bounded(int(text))
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", text):
        raise ValueError(f"{text} is ambiguous: write a whole number with no separator")
    if re.fullmatch(r"[+-]?\d+(\.\d*)?([eE][+-]?\d{1,3})?", text) and (exact := Fraction(text)).denominator == 1:
        if abs(exact) >= 2**53:  # 2^53 + 1 rounds to it
            raise ValueError(f"{text} is a float too large to be exact: write it in full, or as a power such as 2^64")
        return int(exact)
    raise ValueError(f"{text!r} is not a whole number")


def parse_real(written: object) -> float:
    """Reads 0.125, 1/8, 2^-3 and 12.5%."""
    text = str(written).strip()
    try:
        if power := re.fullmatch(r"(\d+)\s*(?:\^|\*\*)\s*([+-]?[\d.]+)", text):
            return float(float(power[1]) ** float(power[2]))
        if re.fullmatch(r"[+-]?(\d+/\d+|[\d.]+([eE][+-]?\d{1,3})?)", text):
            return float(Fraction(text))
        if percent := re.fullmatch(r"([\d.]+) ?%", text):
            return float(Fraction(percent[1]) / 100)
    except (ValueError, ArithmeticError):
        pass
    raise ValueError(f"{text!r} is not a number")


def parse_words(words: Iterable[str]) -> dict[str, str]:
    """The k=v words of a command line."""
    values: dict[str, str] = {}
    for word in words:
        name, equals, value = (part.strip() for part in word.partition("="))
        if not (name and equals and value):
            raise InputError(f"{word!r} is not a parameter: write name=value, with no spaces")
        if values.setdefault(name.lower(), value) != value:
            raise InputError(f"{name} is given twice, as {values[name.lower()]} and as {value}")
    return values


def as_words(values: Mapping[str, Value]) -> str:
    return " ".join(f"{name}={value}" for name, value in values.items())


class Parameters(BaseModel):
    """A scheme's parameters: fields of type int, float or Literal, and validators that name the rule broken."""

    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True)

    @classmethod
    def names(cls) -> dict[str, str]:
        """Each parameter's public name, by its lower-case form."""
        return {(field.alias or name).lower(): field.alias or name for name, field in cls.model_fields.items()}

    @classmethod
    @cache
    def declaration(cls, written_name: str) -> tuple[str, type]:
        """A parameter's public name, and which of int, float and str its values are."""
        name = cls.names().get(written_name.strip().lower())
        if name is None:
            raise unknown("parameter", written_name, cls.names().values())
        kind = next(field.annotation for key, field in cls.model_fields.items() if name == (field.alias or key))
        options = get_args(kind) if get_origin(kind) is Literal else ()
        kinds = {type(option) for option in options} if options else {kind, *get_args(kind)}
        return name, float if float in kinds else int if int in kinds else str

    @classmethod
    def read_value(cls, written_name: str, written: object) -> tuple[str, Any]:
        name, kind = cls.declaration(written_name)
        try:
            if kind is float:
                return name, parse_real(written)
            return name, parse_integer(written) if kind is int else str(written).strip().lower()
        except ValueError as error:
            raise InputError(f"{name}: {error}") from None

    @classmethod
    def read(cls, written: Mapping[str, object]) -> Self:
        values = dict(cls.read_value(name, value) for name, value in written.items())
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = (
                ": ".join([*map(str, fault["loc"][:1]), fault["msg"].removeprefix("Value error, ")])
                for fault in error.errors()
            )
            raise InputError(f"impossible parameters ({as_words(values)}): {'; '.join(faults)}") from None

    def values(self) -> dict[str, Value]:
        return self.model_dump(by_alias=True, exclude_none=True)

    def derived(self) -> dict[str, Value]:
        """What follows from the parameters and C should not work out again. It reaches C as they do."""
        return {}

    def too_slow_to_time(self) -> str | None:
        """The limit that a valid set is above, if checking and timing it would take hours. It can be estimated."""
        return None

    def to_run(self) -> Self:
        """The set itself, for a command that would run it. Refused if it is too slow for that."""
        if reason := self.too_slow_to_time():
            raise InputError(reason)
        return self

    def __str__(self) -> str:
        return as_words(self.values())
