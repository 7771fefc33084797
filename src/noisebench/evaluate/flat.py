"""Results as one flat table, for evaluation.csv and for data frames."""

from collections.abc import Iterator, Sequence

from noisebench.evaluate.exhibits import drop_text
from noisebench.evaluate.records import Result

FIGURES = ["security", "cost_model", "complete", "cheapest", "speed", "low", "high", "unit", "operation", "vs_chacha20"]
FIELDS = ["name", "scheme", "status", *FIGURES, "pareto", "published", "reason", "key", "place"]
OWN = [*FIELDS, "drops", "records"]


def _column(parameter: str) -> str:
    return f"parameter_{parameter}" if parameter in OWN else parameter


def _row(one: Result) -> dict[str, object]:
    row = one.model_dump(mode="json", include=set(FIELDS))
    if one.status != "invalid":  # what was written in such a row would turn a column of numbers into text
        row |= {_column(name): value for name, value in one.parameters.items()}
    return row | {"drops": drop_text(one), "records": " ".join(map(str, one.records))}


def flat_rows(results: Sequence[Result]) -> tuple[list[str], Iterator[dict[str, object]]]:
    """The columns, with one for each parameter, and the rows."""
    parameters = dict.fromkeys(name for one in results if one.status != "invalid" for name in one.parameters)
    return [*OWN[:2], *map(_column, parameters), *OWN[2:]], map(_row, results)
