"""A paper's published numbers, as listed in paper/claims/."""

import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from noisebench.errors import InputError, unknown
from noisebench.parameters import parse_integer, parse_real
from noisebench.tabular import REMARKS, Row, read_table

MAY_BE_EMPTY = ("where", "quantity", "unit", "platform")


class Question(BaseModel):
    """A claim without its value: all that a rule is shown."""

    id: str
    where: str
    kind: Literal["derived", "measured"]
    quantity: str
    parameters: str  # name=value;name=value
    unit: str
    platform: str

    @property
    def name(self) -> str:
        """The id, less the paper's name."""
        return self.id.partition(".")[2]

    @property
    def given(self) -> dict[str, str]:
        return {name: value for name, _, value in (word.partition("=") for word in self.parameters.split(";")) if name}

    def integer(self, name: str) -> int:
        return parse_integer(self.given[name])

    def real(self, name: str) -> float:
        return parse_real(self.given[name])


class Claim(Question):
    value: str  # as printed, so that its precision is known: 0.63, 1061, 20000..25000, "not in text"

    def question(self) -> Question:
        return Question.model_validate(self.model_dump(exclude={"value"}))


def _claim(row: Row, has_decimal_commas: bool) -> Claim:
    cells = row.lowered()
    if row.fault:
        raise InputError(f"{row.place}: {row.fault}")
    if stray := next((column for column in cells if column not in (*Claim.model_fields, *REMARKS)), None):
        raise InputError(f"{row.place}: {unknown('column', stray, Claim.model_fields)}")
    words = [word.split("=") for word in row.with_points(cells.get("parameters", "")).split(";")]
    cells["parameters"] = ";".join("=".join(part.strip() for part in word) for word in words)
    if "kind" in cells:
        cells["kind"] = cells["kind"].lower()
    if "value" in cells:
        grouped = has_decimal_commas and re.fullmatch(r"-?[1-9]\d{0,2}(\.\d{3})+", cells["value"])
        value = cells["value"] = re.sub(r"^(-?0),(?=\d+$)", r"\1.", row.with_points(cells["value"]))
        if grouped or re.fullmatch(r"-?[\d.]+([,' ][\d.]+)+", value):
            raise InputError(f"{row.place}, field value: {value} is ambiguous: write a decimal point, and no separator")
    try:
        return Claim.model_validate(dict.fromkeys(MAY_BE_EMPTY, "") | cells)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{row.place}, field {fault['loc'][0]}: {fault['msg']}") from None


def read_claims(path: Path) -> dict[str, Claim]:
    if not path.is_file():
        raise InputError(f"{path}: the paper's claims file is missing")
    claims: dict[str, Claim] = {}
    rows = read_table(path, Claim.model_fields)
    values = ((row, row.lowered().get("value", "")) for row in rows)
    has_decimal_commas = any(row.with_points(value) != value for row, value in values)
    for row in rows:
        claim = _claim(row, has_decimal_commas)
        if claims.setdefault(claim.id, claim) is not claim:
            raise InputError(f"{row.place}, field id: {claim.id} is there twice")
    return claims
