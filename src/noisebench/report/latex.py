"""Text and tables for pdfLaTeX. They need only booktabs, and fit the 122 mm line of the llncs class."""

import re
import unicodedata
from collections.abc import Sequence

from noisebench.exhibits import Table
from noisebench.report.tables import column_widths, numeric_columns

ESCAPES = (
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "\n": " ", "`": r"\`{}"}
    | {'"': r"\texttt{\char34}"}
)
MATHS = {"≤": "le", "≥": "ge", "≈": "approx", "≠": "ne", "∞": "infty", "→": "to", "∈": "in", "\N{MINUS SIGN}": ""}
GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "
    "omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
for _name in GREEK.split():
    _case = "SMALL" if _name.islower() else "CAPITAL"
    MATHS[unicodedata.lookup(f"GREEK {_case} LETTER {_name.upper().replace('LAMBDA', 'LAMDA')}")] = _name
ESCAPES |= {character: rf"\ensuremath{{\{name}}}" if name else "-" for character, name in MATHS.items()}
# The accents that LaTeX's default fonts have, by combining character, and other characters that it sets as they are.
ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
NATIVE = "ßæÆœŒøØłŁ¡¿§¶°±µ·÷²³½€£…—“”\u2013\u2018\u2019\u00d7"
# A size, and the characters of it on a line. The first that fits is taken, and at the last, cells wrap.
SIZES = {r"\small": 76, r"\scriptsize": 88}
PADDING = 2
LONG_RUN = 14  # characters with no space, after which a line may break in a wrapped cell
ROWS_ON_A_PAGE = 36


def _character(character: str) -> str:
    if character in ESCAPES:
        return ESCAPES[character]
    if " " <= character <= "~" or character in NATIVE:
        return character
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
        letter = r"\i" if base == "i" else base
        return f"\\{ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def escaped(text: str) -> str:
    """A character that pdfLaTeX cannot set becomes its code point."""
    return re.sub(r"-(?=-)", "-{}", "".join(map(_character, unicodedata.normalize("NFC", text))))


def _breakable(text: str) -> str:
    pieces = re.split(rf"(\S{{{LONG_RUN}}}(?=\S{{4}}))", text)
    return "".join(escaped(piece) + r"\allowbreak{}" * (index % 2) for index, piece in enumerate(pieces))


def as_latex(table: Table) -> str:
    """A long table becomes several floats, so that none runs off its page."""
    for size, line in SIZES.items():  # noqa: B007 (the last one tried is used)
        if (widths := column_widths(table, line, PADDING)) is None:
            break
    numeric = numeric_columns(table)
    if widths is None:
        columns, height = "".join("lr"[right] for right in numeric), [1] * len(table.rows)
    else:
        columns = "".join(rf"p{{\dimexpr{width / sum(widths) - 0.0005:.4f}\linewidth-2\tabcolsep}}" for width in widths)
        room = [max(1, width * line / sum(widths) - PADDING) for width in widths]
        height = [1 + int(max(len(c) / fits for c, fits in zip(row, room, strict=True))) for row in table.cells]

    def row(cells: Sequence[str]) -> str:
        if widths is None:
            return "    " + " & ".join(map(escaped, cells)) + r" \\"
        ragged = (r"\raggedleft " if right else r"\raggedright " for right in numeric)
        return "    " + " & ".join(a + _breakable(b) for a, b in zip(ragged, cells, strict=True)) + r" \tabularnewline"

    pages: list[list[str]] = [[]]
    used = 0
    for cells, lines_needed in zip(table.cells, height, strict=True):
        if pages[-1] and used + lines_needed > ROWS_ON_A_PAGE:
            pages.append([])
            used = 0
        pages[-1].append(row(cells))
        used += lines_needed
    lines = ["% Needs the booktabs package."]
    for index, page in enumerate(pages):
        caption = f"{table.label}, continued." if index else f"{table.label}. {table.caption}"
        lines += [
            r"\begin{table}",
            rf"  \caption{{{escaped(caption)}}}",
            rf"  \centering{size}\setlength{{\tabcolsep}}{{3pt}}",
            rf"  \begin{{tabular}}{{{columns}}}",
            r"    \toprule",
            row(table.columns),
            r"    \midrule",
            *page,
            r"    \bottomrule",
            r"  \end{tabular}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"
