"""Records of format 1 keep opening. noisebench wrote those in format1/ for the toy scheme: never renew or edit them."""

import json
from pathlib import Path

import pytest

from noisebench.chapter import Chapter
from noisebench.evaluate.records import Evaluation
from noisebench.evidence import Computed
from noisebench.gate.baseline import Baseline
from noisebench.records import Timings
from noisebench.security_records import AttackRuns, Estimates

STORED = Path(__file__).parent / "format1"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("timings/toy/sweep.json", Timings),
        ("chapters/toy.json", Chapter),
        ("estimates/toy.json", Estimates),
        ("targets/toy-guess.4cbdd9d4.json", AttackRuns),
        ("computations/toy/period.json", Computed),
        ("evaluation.json", Evaluation),
        ("baseline.json", Baseline),
    ],
)
def test_it_opens_and_no_field_is_lost(name, kind):
    """A field that was renamed and given a default would still open, without its value."""
    stored = json.loads((STORED / name).read_bytes())
    assert stored["format"] == 1
    assert kind.load(STORED / name).model_dump(mode="json", exclude_unset=True) == stored
