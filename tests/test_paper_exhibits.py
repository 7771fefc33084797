"""Each paper's chapter has every table and figure under its original number, whatever could be measured."""

from functools import cache

import pytest
from made_up_timings import evidence_on, verdicts_of

from noisebench import catalog
from noisebench.records import Clock

NUMBERED = {
    "firekite": ("1 2 3", "1 2 3 4 5"),
    "spring": ("1 2", ""),
    "kyber": ("", "1 2 3a 3b 4"),
    "mlwr_prf": ("1 2 3 4", "1"),
    "ringlpn_commit": ("1", "1"),
}
REASON = "lacks the instructions"
MACHINES = {
    "everything": {"cycles_of": lambda one: 10},
    "no paper": {"cycles_of": lambda one: None if one.impl in ("paper", "openssl") else 10, "reason": REASON},
    "no cycles": {"cycles_of": lambda one: 10, "clock": Clock(name="monotonic", unit="ns")},
}


@cache
def judged(name):
    """Judging takes seconds, and no table's presence depends on a verdict."""
    paper = catalog.paper(name)
    return verdicts_of(paper, evidence_on(paper, **MACHINES["everything"]))


@cache
def exhibits(name, machine):
    paper = catalog.paper(name)
    return {one.label: one for one in paper.study.exhibits(evidence_on(paper, **MACHINES[machine]), judged(name))}


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize("name", NUMBERED)
def test_every_number_is_there(name, machine):
    tables, figures = NUMBERED[name]
    expected = {f"Table {number}" for number in tables.split()} | {f"Figure {number}" for number in figures.split()}
    assert {label for label in exhibits(name, machine) if label.startswith(("Table ", "Figure "))} == expected


@pytest.mark.parametrize("name", NUMBERED)
def test_what_loses_a_timing_says_why(name):
    whole, partial = exhibits(name, "everything"), exhibits(name, "no paper")
    changed = [one for label, one in partial.items() if one.kind != "note" and one != whole[label]]
    assert changed and all(REASON in one.caption for one in changed)


def test_the_parts_of_a_firekite_round_fill_it():
    points = exhibits("firekite", "everything")["Figure 1"].points
    shares = [point.y for point in points if (point.panel, point.x) == ("80-bit sets", "4096")]
    assert len(points) == 3 * 14 and shares == [100 * bits / 4096 for bits in (3232, 216, 54 * 12)]
