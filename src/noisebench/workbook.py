"""The cells of an XLSX file as text, for `tabular`."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any

from noisebench.errors import InputError
from noisebench.tabular import HEADER_WITHIN, MAX_FILE_BYTES, MAX_ROWS, Line, too_many_rows

MAX_UNPACKED_BYTES = 10 * MAX_FILE_BYTES
DATE = "a date, which the spreadsheet made of what was typed: format the column as text"


def _text(value: object) -> str:
    if isinstance(value, date | time | timedelta):
        return f"{value} ({DATE})"
    if isinstance(value, int) and abs(value) > 2**53:  # a cell holds a double, however it is spelt
        return f"{value:.16e}"
    return "" if value is None else str(value)


def _check_size(path: Path, archive: zipfile.ZipFile) -> bool:
    """Refuses too large a workbook before the slow parser sees it, and tells whether it has formulas."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"{path}: unpacked, the workbook is above the limit of {MAX_UNPACKED_BYTES // 10**6} MB")
    formulas = False
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            xml = archive.read(name)
            if sum(b"</v>" in row or b"</is>" in row for row in xml.split(b"</row>")) > MAX_ROWS + HEADER_WITHIN:
                raise too_many_rows(path)
            formulas |= b"</f>" in xml
    return formulas


def _sheets(content: bytes, computed: bool) -> Iterator[tuple[str, list[tuple[Any, ...]]]]:
    import openpyxl

    for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=computed).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs record the size wrongly
            yield sheet.title, list(sheet.iter_rows(values_only=True))


def read_sheets(path: Path, content: bytes) -> dict[str, list[Line]]:
    """Each visible sheet. A formula gives its saved result, or its own text if it was never worked out."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings(action="ignore"):
            has_formulas = _check_size(path, archive)
            values = dict(_sheets(content, computed=True))
            typed = dict(_sheets(content, computed=False)) if has_formulas else values
    except InputError:
        raise
    except Exception as error:  # the parsers of ZIP, XML and XLSX share no class of error
        raise InputError(f"{path}: damaged, or not an XLSX workbook: {error}") from None
    return {
        f"{path}, sheet {title}" if len(values) > 1 else str(path): [
            (number, [_text(formula if value is None else value) for value, formula in zip(*pair, strict=True)])
            for number, pair in enumerate(zip(rows, typed[title], strict=True), 1)
        ]
        for title, rows in values.items()
    }
