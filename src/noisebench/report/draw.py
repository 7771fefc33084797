"""Writes the report's files. The page and the PDF are set from one list of sections."""

import base64
import json
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import typst

from noisebench import layout
from noisebench.chapter import Chapter, load_chapters
from noisebench.exhibits import Exhibit, Figure, Note, Table
from noisebench.files import write_atomically
from noisebench.reference import Reference
from noisebench.report import beside_reference, comparison, figures, security, summary
from noisebench.report.latex import as_latex
from noisebench.report.tables import as_csv, column_widths, numeric_columns
from noisebench.verdicts import Verdict

TEMPLATES = Path(__file__).parent / "templates"
CLAIM_COLUMNS = ["id", "published", "ours", "verdict", "basis", "reason", "unit", "where", "quantity", "parameters"]
CLAIM_COLUMNS += ["reference", "reference_verdict"]
POINT_COLUMNS = ["x", "y", "low", "high", "series", "panel"]
HARDWARE_COLUMNS = ["core", "variant", "family", "operation", "cycles", "lut", "ff", "dsp", "bram", "mhz", "status"]


def _block(out: Path, prefix: str, exhibit: Exhibit) -> dict[str, Any]:
    """Writes an exhibit's own files, and returns what the templates show of it."""
    match exhibit:
        case Table():
            stem = out / "tables" / f"{prefix}-{exhibit.name}"
            write_atomically(Path(f"{stem}.csv"), as_csv(exhibit.columns, exhibit.rows))
            write_atomically(Path(f"{stem}.tex"), as_latex(exhibit))
            shape = {"numeric": numeric_columns(exhibit), "widths": column_widths(exhibit)}
            return exhibit.model_dump() | {"rows": exhibit.cells} | shape
        case Figure(points=[]):
            return Note(label=exhibit.label, text="Skipped: none of its points could be measured here.").model_dump()
        case Figure():
            stem, files = out / "figures" / f"{prefix}-{exhibit.name}", figures.render(exhibit)
            columns = [*POINT_COLUMNS, *["label", "published", "front"] * (exhibit.kind == "points")]
            points = as_csv(columns, ([getattr(point, column) for column in columns] for point in exhibit.points))
            for suffix, content in (files | {"csv": points.encode()}).items():
                write_atomically(Path(f"{stem}.{suffix}"), content)
            return {"kind": "figure", "label": exhibit.label, "caption": exhibit.caption, "svg": files["svg"].decode()}
        case Note():
            return exhibit.model_dump() | {"label": exhibit.label[:1].upper() + exhibit.label[1:]}


def _recorded(verdict: Verdict | None) -> dict[str, str]:
    return {"reference": verdict.ours if verdict else "", "reference_verdict": verdict.verdict if verdict else ""}


def _claims(chapter: Chapter, reference: Reference) -> list[dict[str, Any]]:
    return [
        verdict.claim.model_dump()
        | verdict.model_dump(include={"ours", "verdict", "basis", "reason", "rule"})
        | {"published": verdict.claim.value}
        | _recorded(reference.verdict(verdict.claim))
        | {"evidence": [(str(layout.timings(chapter.paper, name)), key) for name, key in verdict.evidence]}
        for verdict in chapter.verdicts
    ]


def write_section(out: Path, name: str, title: str, lead: str, exhibits: Iterable[Exhibit]) -> dict[str, Any]:
    """Writes the exhibits' own files, whose names start with `name`, and returns a section for `write_documents`."""
    blocks = [_block(out, name, exhibit) for exhibit in exhibits]
    return {"name": name, "title": title, "lead": lead, "blocks": blocks, "claims": []}


def _sections(out: Path, chapters: Sequence[Chapter]) -> list[dict[str, Any]]:
    section, reference = partial(write_section, out), Reference.beside(chapters)
    findings = summary.front_page(chapters, reference.is_being_drawn)
    sections = [section("summary", "Findings", summary.headline(chapters), findings)]
    for chapter in chapters:
        lead = f"{chapter.authors}: {chapter.title}. {summary.headline([chapter])}"
        sections.append(section(chapter.paper, chapter.short_title, lead, chapter.exhibits))
        sections[-1]["claims"] = _claims(chapter, reference)
    if sum(len(chapter.schemes) for chapter in chapters) > 1:
        sections.append(section("comparison", "All schemes", comparison.LEAD, comparison.exhibits(chapters)))
    if any(chapter.standings for chapter in chapters):
        sections.append(section("security", "Security today", security.LEAD, security.exhibits(chapters)))
    if reference.chapters:
        lead, tables = beside_reference.lead(chapters, reference), beside_reference.exhibits(chapters, reference)
        sections.append(section("reference", "Beside the reference run", lead, tables))
    lead = "Every timing is a median, with its 95% confidence interval within that one sitting."
    return [*sections, section("run", "Provenance", lead, [summary.provenance_table(chapters)])]


def draw(out: Path, papers: list[str] | None = None) -> list[Chapter]:
    chapters = load_chapters(out, papers)
    sections = _sections(out, chapters)
    claims = [[claim[column] for column in CLAIM_COLUMNS] for section in sections for claim in section["claims"]]
    write_atomically(out / "claims.csv", as_csv(CLAIM_COLUMNS, claims))
    cores = [[row.get(column, "") for column in HARDWARE_COLUMNS] for chapter in chapters for row in chapter.hardware]
    write_atomically(out / "hardware.csv", as_csv(HARDWARE_COLUMNS, cores))
    write_documents(out, sections)
    return chapters


def write_documents(out: Path, sections: Sequence[dict[str, Any]]) -> None:
    # The text reaches Typst as JSON strings, which it never reads as markup.
    inputs = {"sections": json.dumps(sections)}
    pdf = typst.compile(str(TEMPLATES / "report.typ"), sys_inputs=inputs, ignore_system_fonts=True)
    write_atomically(out / "report.pdf", pdf)

    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True)
    pages.filters["base64"] = lambda text: base64.b64encode(text.encode()).decode()
    page = pages.get_template("report.html").render(sections=sections, meanings=summary.MEANINGS)
    write_atomically(out / "report.html", page)
