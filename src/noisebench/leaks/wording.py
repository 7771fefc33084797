"""Leak checks in words, for the command line and the report."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import shorten

from noisebench.leaks.records import BuildCheck, Leaks

MOST_NAMES = 4
MOST_CHARACTERS = 300
WORST_FIRST = ["leak found", "failed", "declared leak", "no leak found"]


def load_checks(paths: Iterable[Path], scheme: str | None = None) -> list[BuildCheck]:
    return [one for path in paths for one in Leaks.load(path).checks if scheme in (None, one.scheme)]


def found(check: BuildCheck) -> str:
    """Each kind of finding with its functions, the undeclared first; or why there are none."""
    groups: dict[str, dict[str, None]] = {}
    for one in sorted(check.findings, key=lambda finding: finding.declared):
        kind = f"declared {one.kind}" if one.declared else one.kind
        groups.setdefault(kind, {})[one.function or one.operation] = None
    parts = []
    for kind, names in groups.items():
        more = f" and {len(names) - MOST_NAMES} more" if len(names) > MOST_NAMES else ""
        parts.append(f"{kind} in {', '.join(list(names)[:MOST_NAMES])}{more}")
    if unjudged := dict.fromkeys(one.function for one in check.divisions if one.operands == "not judged"):
        parts.append(f"could not judge a division in {', '.join(unjudged)}")
    if check.verdict == "declared leak" and not check.tracked:
        parts.append("time cannot tell another leak from it" if check.findings else "the timing test did not see it")
    return "; ".join(parts if check.status == "ok" else [*parts, shorten(check.reason, MOST_CHARACTERS)])


def marked(checks: Iterable[BuildCheck]) -> list[str]:
    words = {"public": "Taken as public", "declared": "Declared to leak"}
    return sorted({f"{words[mark.kind]}: {mark.what}" for check in checks for mark in check.marks})


def overall(checks: Sequence[BuildCheck]) -> str:
    """The worst verdict on one implementation's builds, and how far it reaches."""
    ran = [one for one in checks if one.status != "skipped"]
    if not ran:
        return f"skipped: {checks[0].reason}" if checks else "not checked"
    verdict = min((one.verdict for one in ran), key=WORST_FIRST.index)
    alike = [one for one in ran if one.verdict == verdict]
    notes = [f"{len(alike)} of {len(ran)} builds"] if len(ran) > 1 else []
    if untracked := sum(one.method == "timing test only" for one in alike):
        notes.append("timing test only" if untracked == len(alike) else f"{untracked} by timing test only")
    return f"{verdict} ({', '.join(notes)})" if notes else verdict
