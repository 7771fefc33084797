"""Writes an evaluation's report, its table as CSV, and the LaTeX for a paper."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from noisebench.evaluate import exhibits
from noisebench.evaluate.flat import flat_rows
from noisebench.evaluate.records import Evaluation, Result
from noisebench.exhibits import Exhibit, Figure, Table, number
from noisebench.files import write_atomically
from noisebench.report.draw import write_documents, write_section
from noisebench.report.latex import escaped
from noisebench.report.security import LEAD
from noisebench.report.tables import as_csv

PREFIX = "sets"  # of the files under tables/ and figures/
MAX_MACRO_SETS = 2000  # TeX's tables are finite
MACRO = r"""% \noisebench{KEY}{FIELD} gives a figure of the evaluation, as in \noisebench{EXAMPLE}{security}.
\providecommand{\noisebench}[2]{%
  \ifcsname noisebench/#1/#2\endcsname\csname noisebench/#1/#2\endcsname
  \else\PackageError{noisebench}{The set #1 has no figure #2}{See macros.tex.}\fi}
\providecommand{\noisebenchdefine}[3]{\expandafter\gdef\csname noisebench/#1/#2\endcsname{#3}}
"""


def _fields(one: Result) -> Iterator[tuple[str, str]]:
    """A figure that is missing has no macro, so that a paper which quotes it does not compile."""
    yield from ((name, str(value)) for name, value in one.parameters.items())
    yield from (("name", one.name), ("scheme", one.scheme))
    if one.security is not None:
        yield from (("security", exhibits.security_text(one)), ("attack", one.cheapest or ""))
    for index, speed in enumerate(one.timings):
        figures = {"speed": speed.median, "low": speed.low, "high": speed.high, "ratio": speed.vs_chacha20}
        texts = {name: number(value) for name, value in figures.items() if value} | {"unit": speed.unit}
        if not index and one.speed is not None:
            yield from texts.items()
        yield from ((f"{speed.operation}-{name}", text) for name, text in texts.items())


def macros(results: Sequence[Result]) -> str:
    valid = [one for one in results if one.status != "invalid"]
    kept = [one for index, one in enumerate(valid) if index < MAX_MACRO_SETS or one.pareto]
    lines = [
        rf"\noisebenchdefine{{{one.key}}}{{{field}}}{{{escaped(text)}}}"
        for one in kept
        for field, text in _fields(one)
        if field.isascii()
    ]
    return MACRO.replace("EXAMPLE", kept[0].key) + "\n".join(lines) + "\n"


def _paper(evaluation: Evaluation, shown: Sequence[Exhibit]) -> str:
    """A document that uses every table and figure, to copy from."""
    key = next(one.key for one in evaluation.sets if one.status != "invalid")
    lines = [r"\documentclass{llncs}", r"\usepackage{booktabs,graphicx}", r"\input{macros}", r"\begin{document}"]
    lines += [r"\section{Evaluation}", rf"The first set is \noisebench{{{key}}}{{name}}."]
    for index, one in enumerate(shown, 1):
        if isinstance(one, Table):
            lines.append(rf"\input{{tables/{PREFIX}-{one.name}}}")
        elif isinstance(one, Figure):
            lines += [r"\begin{figure}", rf"  \includegraphics[width=\linewidth]{{figures/{PREFIX}-{one.name}}}"]
            lines += [rf"  \caption{{{escaped(f'{one.label}. {one.caption}')}}}", r"\end{figure}"]
        lines += [r"\clearpage"] * (index % 4 == 0)  # LaTeX holds only so many floats
    return "\n".join([*lines, r"\end{document}", ""])


def draw(evaluation: Evaluation, out: Path) -> None:
    for folder in ("tables", "figures"):  # of sets that are no longer there
        for stale in (out / folder).glob(f"{PREFIX}-*"):
            stale.unlink()
    everything = [*evaluation.sets, *evaluation.published]
    columns, rows = flat_rows(everything)
    write_atomically(out / "evaluation.csv", as_csv(columns, ([row.get(c) for c in columns] for row in rows)))

    results, cautions = list(exhibits.results(evaluation)), list(exhibits.cautions(evaluation))
    write_atomically(out / "macros.tex", macros(everything))
    write_atomically(out / "paper.tex", _paper(evaluation, results))
    shown = [*results, *cautions, *exhibits.provenance(evaluation)]
    lead = LEAD.replace("MATZOV", evaluation.options.cost_model.replace("matzov", "MATZOV"))
    write_documents(out, [write_section(out, PREFIX, "Evaluation", f"{exhibits.headline(evaluation)} {lead}", shown)])
