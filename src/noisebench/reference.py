"""The recorded run in results/reference/, which a report shows beside its own figures and never in their place."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from noisebench import layout
from noisebench.chapter import Chapter
from noisebench.claims import Claim
from noisebench.files import PACKAGE, ROOT
from noisebench.verdicts import Verdict

FOLDER = ROOT / layout.REFERENCE
CHAPTERS = PACKAGE / "reference_chapters"  # a link, so that a wheel carries them


def chapter_files() -> list[Path]:
    return sorted(CHAPTERS.glob("*.json"))


@dataclass(frozen=True)
class Reference:
    chapters: list[Chapter]  # of other runs than the one that is being drawn
    is_being_drawn: bool

    @classmethod
    def beside(cls, own: Sequence[Chapter]) -> "Reference":
        papers = {chapter.paper for chapter in own}
        recorded = [Chapter.load(path) for path in chapter_files() if path.stem in papers]
        same = {one.paper for one in recorded for chapter in own if one.sittings == chapter.sittings}
        return cls([one for one in recorded if one.paper not in same], bool(same))

    @cached_property
    def _verdicts(self) -> dict[str, Verdict]:
        return {verdict.claim.id: verdict for chapter in self.chapters for verdict in chapter.verdicts}

    def verdict(self, claim: Claim) -> Verdict | None:
        """None also if the claim has been edited since."""
        found = self._verdicts.get(claim.id)
        return found if found and (found.claim.value, found.claim.given) == (claim.value, claim.given) else None
